#include "RouteTable.h"

using namespace llvm;

namespace jitspec {

void RouteTable::publish(function_ref<bool(size_t)> IsAbandoned, bool Closed) {
  Version &Next = Versions.emplace_back();
  Next.Closed = Closed;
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
