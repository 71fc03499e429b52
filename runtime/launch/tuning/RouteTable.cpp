#include "RouteTable.h"

using namespace llvm;

namespace jitspec {

double Route::timeGuard(const Launch &L) const {
  constexpr unsigned Tries = 3, Calls = 8;
  double Least = INFINITY;
  for (unsigned Try = 0; Try < Tries; ++Try) {
    double Start = steadyNow();
    for (unsigned Call = 0; Call < Calls; ++Call) [[maybe_unused]]
      volatile bool Holds = takes(L);
    Least = std::min(Least, steadyNow() - Start);
  }
  return Least / Calls;
}

void RouteTable::publish(function_ref<bool(size_t)> IsAbandoned) {
  Version &Next = Versions.emplace_back();
  for (Route &R : Routes)
    if (!IsAbandoned(R.Shape))
      Next.Routes.push_back(&R);
  sort(Next.Routes, [](const Route *A, const Route *B) {
    return std::pair(A->Check.strength(), B->Shape) >
           std::pair(B->Check.strength(), A->Shape);
  });
  Published.store(&Next, std::memory_order_release);
}

} // namespace jitspec
