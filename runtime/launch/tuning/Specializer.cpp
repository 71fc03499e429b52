#include "Specializer.h"
#include "Race.h"
#include "Services.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace jitspec {

Specializer::Specializer(Subject Kernel, Collaborators With)
    : Target(std::move(Kernel)), With(With),
      Timed(With.Support.Config.Mode != Policy::Always),
      Waits(!Timed || With.Support.Config.Wait),
      Store(Timed ? std::make_optional<ProfileStore>(With.Support, Target.Image,
                                                     Target.Request,
                                                     Target.Device)
                  : std::nullopt),
      Policy(Target.Kernel, Store ? Store->saved() : Profile(),
             {Timed, With.Support.Config.Recipe, Target.BesideSass}),
      Timer(With.Stopwatches, Policy),
      Generic(Target.Original, Target.Original.Function),
      Memory(Target.Kernel, Target.Addresses, Policy, Routes) {
  if (With.Support.Config.Verify)
    Checks.emplace(Target.Kernel, Policy, Generic, With.Support.Messages);
  publish();
}

void Specializer::log(StringRef Verb, const Twine &Details) const {
  if (With.Support.Messages.wantsInfo())
    With.Support.Messages.info(Verb + " " + demangle(Target.Kernel.Name) +
                               ": " + Details);
}

void Specializer::publish() {
  for (const Shape &S : Policy.shapes().drop_front(Routes.size())) {
    Routes.add(Guard(S.Assumed, Target.Kernel, Target.Image.module()));
    Memory.noteShape(S);
    Variants.emplace_back(S);
  }
  Routes.publish([&](size_t Shape) { return Policy.isAbandoned(Shape); },
                 Policy.closed().has_value());
}

Tuner::Step Specializer::watch(const Launch &L) {
  return Policy.watch(takeSample(L, Target.Kernel));
}

void Specializer::collect(bool WaitForReading) {
  // Readings precede timings on their stream, so a shape never lacks its own.
  Timer.collect();
  auto Suspends = [&](size_t Shape, const Location &At) {
    if (Routes[Shape].stage() >= Stage::Loaded)
      log("set aside variant of",
          "it takes its slow branch, as " + describe(At) + " has changed");
  };
  if (Memory.collect(Suspends, WaitForReading))
    publish();
  if (Checks)
    Checks->collect();
}

void Specializer::propose(bool Last) {
  size_t Known = Routes.size();
  if (!Policy.propose(Last))
    return;
  publish();
  for (size_t I = Known; I < Routes.size(); ++I)
    order(Routes[I]);
  if (Policy.closed())
    log("declined", Policy.closed()->text());
  if (!Last)
    save();
}

void Specializer::order(Route &R) {
  if (R.stage() > Stage::Wanted)
    return;
  if (Unloaded || (!Waits && Order::isCongested(With.Support)))
    return R.moveTo(Stage::Wanted);
  bool Placed =
      Variants[R.Shape].order(With.Support, Target.Image, Target.Request,
                              Policy.shapes()[R.Shape], !Waits);
  R.moveTo(Placed ? Stage::Ordered : Stage::Loaded);
}

void Specializer::load(Route &R) {
  assert(R.stage() == Stage::Ordered);
  Trace::Span Loading(With.Support.Timeline, "load", Target.Kernel.Name);
  VariantSet::Report Done =
      Variants[R.Shape].load(Target.Original, Target.Addresses);
  for (auto &[Trial, Lost] : Done.Dropped) {
    if (Lost.Why == DropReason::Failure && !With.Support.Config.NoCompile)
      With.Support.Messages.warn(
          Lost.Detail, Lost.Detail + "; running kernels unspecialized");
    Policy.drop(R.Shape, Trial, std::move(Lost));
  }
  Policy.charge(R.Shape, static_cast<double>(Done.CompileMicroseconds));
  R.moveTo(Stage::Loaded);
}

void Specializer::advance(Route &R, Lock &Held, Moment Now) {
  assert(Held.owns_lock());
  order(R);
  VariantSet &Set = Variants[R.Shape];
  if (std::shared_ptr<Order> Pending = Set.pending(); Pending && Waits) {
    Held.unlock();
    Pending->wait();
    Held.lock();
  }
  if (Unloaded || R.stage() != Stage::Ordered || !Set.pending()->isDone())
    return;
  if (Now.FirstUse || !Set.hasCodeToLoad())
    load(R);
  else
    With.Gate.whileIdle(Now.Current, [&] { load(R); }, Now.Drained);
}

void Specializer::settle(Route &R) {
  const Shape &S = Policy.shapes()[R.Shape];
  Stage Before = R.stage();
  if (!S.Winner || (Before != Stage::Loaded && Before != Stage::Racing))
    return;
  Variant *Winner = Variants[R.Shape][*S.Winner];
  assert((Winner != nullptr) == (*S.Winner != 0));
  if (Winner && Checks && !Checks->trusts(*Winner))
    return;
  R.settle(Winner);
  if (Winner)
    LastChosen = Winner;
  if (With.Support.Messages.wantsInfo())
    log(Winner ? "chose variant of" : "declined",
        verdict(S) + ", for " + describe(S.Assumed, &Target.Kernel));
  // Not at every warm start, and not only at an exit that may never come.
  if (Before == Stage::Racing)
    save();
}

void Specializer::preload(const Launch *First) {
  Lock Held(Mutex);
  Memory.Reader.prepare(With.Pinned);
  if (First && !Timed && Target.Original.allows(*First)) {
    // Loading the kernel has just waited for all else.
    if (!Target.Kernel.Cells.empty() &&
        !CurrentStream(First->Stream).isCapturing())
      Memory.read(*First, /*Anyway=*/true);
    collect(/*WaitForReading=*/true);
    watch(*First);
    propose(/*Last=*/false);
  }
  const Route *Matched = First ? Routes.match(*First) : nullptr;
  for (size_t I = 0; I < Routes.size(); ++I)
    if (&Routes[I] == Matched || Policy.wasUsedLately(I))
      advance(Routes[I], Held, {.FirstUse = true});
}

void Specializer::recall(const Launch &L) {
  Lock Held(Mutex);
  Route *R = Routes.match(L);
  if (R && R->stage() >= Stage::Loaded && Policy.shapes()[R->Shape].Winner) {
    Policy.next(R->Shape, /*Loaded=*/true);
    settle(*R);
  }
}

/// Until the variant is trusted, the program's own launch runs the generic
/// kernel.
void Specializer::verify(const Launch &L, Plan &P) {
  if (!Checks || !P.Code || Checks->trusts(*P.Code))
    return;
  Checks->rehearse(L, P.Step, *P.Code);
  if (Checks->trusts(*P.Code))
    return;
  if (P.Step.Timed)
    Policy.report(P.Step, std::nullopt);
  P = {};
}

Specializer::Plan Specializer::plan(const Launch &L) {
  if (!Target.Original.allows(L))
    return {};
  RelaxedCapture Relaxed;
  Lock Held(Mutex);
  collect();
  propose(/*Last=*/false);
  if (Memory.Reader.needsPreparing())
    With.Gate.whileIdle(L.Stream, [&] { Memory.Reader.prepare(With.Pinned); });

  Plan P;
  Route *R = Routes.match(L);
  if (!R) {
    P.Step = watch(L);
    if (!Timed) {
      propose(/*Last=*/false);
      R = Routes.match(L);
    }
  }
  if (R) {
    advance(*R, Held, {L.Stream});
    P.Step = Policy.next(R->Shape, R->stage() >= Stage::Loaded);
    P.Code = Variants[R->Shape][P.Step.Trial];
    verify(L, P);
    if (P.Step.Timed)
      R->moveTo(Stage::Racing);
    settle(*R);
  }
  Memory.read(L, /*Anyway=*/!R && (P.Step.Timed || !Timed));
  if (P.Step.Timed) {
    P.Watch = Timer.begin();
    // The same path to the driver for all, or its cost would be in the times.
    if (!P.Code)
      P.Code = &Generic;
  }
  if (P.Step.Timed || (R && R->stage() < Stage::Loaded) ||
      Memory.Reader.isReading() || (Checks && Checks->isWaiting()))
    With.Polled.add(shared_from_this());
  return P;
}

void Specializer::complete(const Plan &P, Outcome Result) {
  if (!P.Step.Timed)
    return;
  Lock Held(Mutex);
  Timer.end(P.Step, P.Watch, Result == Outcome::Ran);
  if (Result == Outcome::Refused && P.Step.Trial)
    Policy.drop(*P.Step.Shape, P.Step.Trial, {DropReason::LaunchRefused});
}

bool Specializer::poll(bool Drained) {
  Lock Held(Mutex);
  if (Unloaded)
    return false;
  collect();
  propose(/*Last=*/false);
  bool Awaits = Timer.isWaiting() || Memory.Reader.isReading() ||
                (Checks && Checks->isWaiting());
  // By index: more routes may come while advance() waits.
  for (size_t I = 0; I < Routes.size(); ++I) {
    Route &R = Routes[I];
    if (R.stage() == Stage::Dormant || Policy.isAbandoned(I))
      continue;
    advance(R, Held, {.Drained = Drained});
    if (R.stage() == Stage::Racing)
      settle(R);
    Awaits |= R.stage() < Stage::Loaded;
  }
  return Awaits;
}

void Specializer::save() {
  if (Store)
    Store->save(Policy.profile());
}

void Specializer::finish(uint64_t Launches, bool InContext) {
  Lock Held(Mutex);
  if (InContext && Launches)
    collect();
  if (!Timed || !Launches)
    return;
  Policy.addLaunches(Launches);
  Policy.conclude();
  propose(/*Last=*/true);
  for (size_t I = 0; I < Routes.size(); ++I)
    if (Routes[I].stage() == Stage::Racing)
      settle(Routes[I]);
    else if (Routes[I].stage() == Stage::Ordered && Waits)
      Variants[I].pending()->wait();
  save();
}

void Specializer::unload(bool FreeCode) {
  Lock Held(Mutex);
  Unloaded = true;
  if (!FreeCode)
    return;
  for (VariantSet &Set : Variants)
    Set.unload();
  Timer.discard();
}

std::optional<std::string> Specializer::chosenKey() {
  Lock Held(Mutex);
  return LastChosen ? std::optional(LastChosen->key()) : std::nullopt;
}

} // namespace jitspec
