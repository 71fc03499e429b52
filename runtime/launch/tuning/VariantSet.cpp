#include "VariantSet.h"
#include "Services.h"

using namespace llvm;

namespace jitspec {

void VariantSet::place(size_t Shape, ArrayRef<uint32_t> Trials,
                       Order::Hurry How) {
  Contest &C = Policy.Contests[Shape];
  std::vector<CompileRequest> Requests(Trials.size(), Target.Request);
  for (auto [Request, Trial] : zip(Requests, Trials)) {
    Request.Assumed = C.shape().Assumed;
    Request.Recipe = C.shape().Trials[Trial].Recipe;
  }
  Ledger::Meter Ordering(Support.Books, Cost::Loads);
  std::shared_ptr<Order> Placed = Order::place(
      Support, Target.Image, std::move(Requests), How, Target.Kernel.Hash);
  for (auto [Index, Trial] : enumerate(Trials)) {
    Slots[Shape][Trial] = {Placed, Index};
    C.moveTo(Trial, Contest::Stage::Ordered);
  }
}

bool VariantSet::order(size_t Shape, Order::Hurry How) {
  Contest &C = Policy.Contests[Shape];
  for (uint32_t Trial : C.earned()) {
    // The best one is nearly always in the cache.
    if (How != Order::Hurry::Awaited && Trial != C.shape().best() &&
        Order::isCongested(Support))
      return false;
    place(Shape, Trial, How);
  }
  return true;
}

void VariantSet::orderAhead(size_t Shape) {
  if (std::vector<uint32_t> Trials = Policy.Contests[Shape].earned();
      !Trials.empty() && !Order::isCongested(Support))
    place(Shape, Trials, Order::Hurry::None);
}

std::shared_ptr<Order> VariantSet::unfinished(size_t Shape) const {
  if (auto Found = Slots.find(Shape); Found != Slots.end())
    for (const Slot &S : make_second_range(Found->second))
      if (S.Pending && !S.Pending->isDone())
        return S.Pending;
  return nullptr;
}

void VariantSet::drop(size_t Shape, uint32_t Trial, Drop Why) {
  if (Why.Why == DropReason::Failure && !Support.Config.NoCompile)
    Support.Messages.warn(Why.Detail,
                          Why.Detail + "; running kernels unspecialized");
  Slots[Shape][Trial].Pending.reset();
  Policy.Contests[Shape].drop(Trial, std::move(Why));
}

/// Looks at a finished order once, and says whether its code is worth loading.
bool VariantSet::accept(size_t Shape, uint32_t Trial) {
  Slot &Own = Slots[Shape][Trial];
  if (!Own.CodeHash.empty())
    return true;
  const Order::Outcome &Result = Own.Pending->wait()[Own.Index];
  if (!Result.Code) {
    drop(Shape, Trial, {DropReason::Failure, Result.Failure});
    return false;
  }
  Policy.charge(Shape, Trial,
                static_cast<double>(Result.Code->CompileMicroseconds));
  Policy.Contests[Shape].noteResources(Trial, Result.Code->Uses);
  if (Trial != Policy.shape(Shape).best() &&
      spillsTooMuch(Policy.shape(Shape), Trial)) {
    drop(Shape, Trial, {DropReason::Spills});
    return false;
  }
  std::string Hash =
      contentHash(Result.Code->Bytes) + toJsonText(Result.Code->Rule);
  if (Trial != Policy.shape(Shape).best() &&
      any_of(make_second_range(Slots[Shape]),
             [&](const Slot &Other) { return Other.CodeHash == Hash; })) {
    drop(Shape, Trial, {DropReason::SameCode});
    return false;
  }
  Own.CodeHash = std::move(Hash);
  return true;
}

void VariantSet::load(size_t Shape, uint32_t Trial) {
  Ledger::Meter Loading(Support.Books, Cost::Loads);
  Trace::Span Traced(Support.Timeline, "load", Target.Kernel.Name);
  double Start = Support.Books.now();
  Slot &S = Slots[Shape][Trial];
  std::shared_ptr<Order> Done = std::move(S.Pending);
  Order::Outcome &Result = Done->wait()[S.Index];
  Error E = Variant::load(Target.Original, std::move(*Result.Code),
                          Target.Request.Kernel, Target.Addresses, Result.Key)
                .moveInto(S.Loaded);
  Support.Books.noteLoad(Support.Books.now() - Start);
  if (E)
    return drop(Shape, Trial, {DropReason::Failure, toString(std::move(E))});
  if (S.Loaded->outgrowsStack())
    return drop(Shape, Trial, {DropReason::LargerStack});
  Policy.Contests[Shape].moveTo(Trial, Contest::Stage::Loaded);
}

Need VariantSet::receive(size_t Shape, Gate WhileIdle) {
  Need Most = Need::Nothing;
  for (auto &[Number, S] : Slots[Shape]) {
    uint32_t Trial = Number;
    if (!S.Pending)
      continue;
    if (!S.Pending->isDone())
      Most = std::max(Most, Need::Time);
    else if (!accept(Shape, Trial) || !Policy.Contests[Shape].admits(Trial))
      continue;
    else if (Most == Need::Idle || !WhileIdle([&] { load(Shape, Trial); }))
      Most = Need::Idle;
  }
  return Most;
}

Variant *VariantSet::get(size_t Shape, uint32_t Trial) const {
  return Trial ? Slots.at(Shape).at(Trial).Loaded.get() : nullptr;
}

void VariantSet::unload() {
  for (auto &OfShape : make_second_range(Slots))
    for (Slot &S : make_second_range(OfShape))
      if (S.Loaded)
        S.Loaded->unload();
}

} // namespace jitspec
