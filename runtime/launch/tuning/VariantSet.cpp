#include "VariantSet.h"

using namespace llvm;

namespace jitspec {

bool VariantSet::order(Services &Support, const BitcodeImage &Image,
                       const CompileRequest &Generic, const Shape &S,
                       bool Background) {
  assert(Trials.empty() && "a shape is ordered once");
  Trials = S.neededTrials();
  std::vector<CompileRequest> Requests(Trials.size(), Generic);
  for (auto [Request, Trial] : zip(Requests, Trials)) {
    Request.Assumed = S.Assumed;
    Request.Recipe = S.Trials[Trial].Recipe;
  }
  if (!Requests.empty())
    Pending = Order::place(Support, Image, std::move(Requests), Background);
  return Pending != nullptr;
}

bool VariantSet::hasCodeToLoad() const {
  assert(Pending && Pending->isDone());
  return any_of(Pending->wait(), [](auto &O) { return O.Code.has_value(); });
}

std::optional<Drop> VariantSet::loadOne(size_t Index, const Prototype &Original,
                                        ArrayRef<uint64_t> Addresses) {
  ArrayRef<Order::Outcome> Outcomes = Pending->wait();
  const Order::Outcome &Own = Outcomes[Index];
  if (!Own.Code)
    return Drop{DropReason::Failure, Own.Failure};
  if (any_of(Outcomes.take_front(Index), [&](const Order::Outcome &Other) {
        return Other.Code && Other.Code->Bytes == Own.Code->Bytes &&
               Other.Code->Rule == Own.Code->Rule;
      }))
    return Drop{DropReason::SameCode};
  std::unique_ptr<Variant> &Loaded = Variants[Trials[Index]];
  if (Error E =
          Variant::load(Original, *Own.Code, Pending->request(Index).Kernel,
                        Addresses, Own.Key)
              .moveInto(Loaded))
    return Drop{DropReason::Failure, toString(std::move(E))};
  if (Loaded->outgrowsStack())
    return Drop{DropReason::LargerStack};
  return std::nullopt;
}

VariantSet::Report VariantSet::load(const Prototype &Original,
                                    ArrayRef<uint64_t> Addresses) {
  assert(Pending && Pending->isDone());
  Report Result;
  for (auto [Index, Trial, Outcome] : enumerate(Trials, Pending->wait())) {
    Result.CompileMicroseconds +=
        Outcome.Code ? Outcome.Code->CompileMicroseconds : 0;
    if (std::optional<Drop> Why = loadOne(Index, Original, Addresses))
      Result.Dropped.emplace_back(Trial, std::move(*Why));
  }
  Pending.reset();
  return Result;
}

void VariantSet::unload() {
  for (std::unique_ptr<Variant> &V : Variants)
    if (V)
      V->unload();
}

} // namespace jitspec
