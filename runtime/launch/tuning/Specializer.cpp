#include "Specializer.h"
#include "Services.h"
#include "Sweep.h"

using namespace llvm;

namespace jitspec {

static TunerOptions::Method methodOf(Policy Mode) {
  using Method = TunerOptions::Method;
  if (learns(Mode))
    return Method::Race;
  return Mode == Policy::Frozen ? Method::Frozen : Method::FirstRecipe;
}

Specializer::Specializer(Subject Kernel, Collaborators With)
    : Target(std::move(Kernel)), With(With), News(With.Support, Target),
      Policy(Target.Kernel, News.earlier(),
             {methodOf(With.Support.Config.Mode), With.Support.Config.Recipe,
              Target.BesideSass, [this] { return News.relatives(); },
              static_cast<unsigned>(Target.Original.Multiprocessors),
              With.Support.SearchUntil},
             With.Support.Books),
      Timer(With.Stopwatches, Policy), Variants(With.Support, Target, Policy),
      Generic(Target.Original, Target.Original.Function),
      Memory(Target.Kernel, Target.Addresses, Policy, Routes),
      Replays(Target, Policy, Timer, Variants, Generic, News) {
  if (With.Support.Config.Verify)
    Checks.emplace(Target.Kernel, Policy, Generic, With.Support.Messages);
  publish();
}

void Specializer::publish() {
  while (Routes.size() < Policy.Contests.size())
    Routes.add(Guard(Policy.shape(Routes.size()).Assumed, Target.Kernel,
                     Target.Image.module()));
  Routes.publish(
      [&](size_t Shape) { return Policy.Contests[Shape].Abandoned; });
  Memory.reconsider();
}

/// Books the launches that have not asked, and makes the next one ask.
void Specializer::interrupt(Route &R) {
  uint64_t Passed = R.Steady.stop();
  if (Measurer::Sequence *Open = Timer.sequence(R.Shape))
    Open->Launches += Passed;
  Policy.Contests[R.Shape].count(Passed, R.SteadyTrial);
}

void Specializer::collect(bool WaitForReading) {
  // Readings precede timings on their stream, so a shape never lacks its own.
  Timer.collect();
  auto Suspends = [&](size_t Shape, const Location &At) {
    if (Policy.Contests[Shape].hasLoadedVariant())
      News.log("set aside variant of",
               "it takes its slow branch, as " + describe(At) + " has changed");
  };
  if (Memory.collect(Suspends, WaitForReading))
    publish();
  if (Checks)
    Checks->collect();
}

void Specializer::propose(bool Last) {
  if (!Policy.propose(Last))
    return;
  Routes.Unmatched.stop();
  publish();
  if (Policy.closed())
    News.log("declined", Policy.closed()->text());
  if (!Last)
    News.saveSoon(Policy);
}

Need Specializer::advance(Route &R, Lock &Held, Moment Now) {
  assert(Held.owns_lock());
  if (Unloaded || Policy.yields(R.Shape))
    return Need::Nothing;
  using Hurry = Order::Hurry;
  bool AllOrdered =
      Variants.order(R.Shape, With.Support.waits() ? Hurry::Awaited
                              : Now.FirstUse       ? Hurry::IfCached
                                                   : Hurry::None);
  while (std::shared_ptr<Order> Pending =
             With.Support.waits() ? Variants.unfinished(R.Shape) : nullptr) {
    Ledger::Meter Waiting(books(), Cost::Waiting);
    double Start = books().now();
    Held.unlock();
    Pending->waitWhilePatient();
    Held.lock();
    Policy.noteSearch(books().now() - Start);
  }
  if (Unloaded)
    return Need::Nothing;
  Need Rest = Variants.receive(R.Shape, [&](function_ref<void()> Load) {
    if (Now.FirstUse)
      Load();
    return Now.FirstUse || With.Gate.whileIdle(Now.Current, Load, Now.Drained);
  });
  constexpr double MarkerCost = 2;
  if (uint64_t Markers = Rest == Need::Idle ? With.Gate.takeMarkerCount() : 0)
    books().spend(Cost::Events, MarkerCost * static_cast<double>(Markers));
  return AllOrdered ? Rest : std::max(Rest, Need::Time);
}

void Specializer::preload(const Launch *First) {
  Lock Held(Mutex);
  if (Policy.watches() || Memory.isNeeded())
    Memory.Reader.prepare(With.Pinned);
  if (First && Policy.proposesAtOnce() && Target.Original.allows(*First)) {
    // Loading the kernel has just waited for all else.
    if (!Target.Kernel.Cells.empty() &&
        !CurrentStream(First->Stream).isCapturing())
      Memory.read(*First, /*Anyway=*/true);
    collect(/*WaitForReading=*/true);
    Policy.watch(takeSample(*First, Target.Kernel));
    propose(/*Last=*/false);
  }
  const Route *Matched = First ? Routes.match(*First) : nullptr;
  // If the first launch is new, the others are likely to be new too.
  bool Familiar = !First || Matched || With.Support.waits();
  for (size_t I = 0; I < Routes.size(); ++I)
    if (&Routes[I] == Matched ||
        (Familiar && Policy.wasUsedLately(I, Matched ? Matched->Shape : I)))
      advance(Routes[I], Held, {.FirstUse = true});
}

Need Specializer::awaited() const {
  if (Checks && Checks->isWaiting())
    return Need::Time;
  return std::max(Timer.need(),
                  Memory.Reader.isReading() ? Need::Later : Need::Nothing);
}

/// The program may have no second launch, so a long first one earns its shape.
void Specializer::replayFirst(const Launch &L, Tuner::Step &Unmatched) {
  std::optional<double> Time = Replays.time(L);
  if (!Time || *Time < Budget::HotTime)
    return;
  Policy.report(std::exchange(Unmatched, {}), Time);
  if (Memory.Reader.needsPreparing())
    With.Gate.whileIdle(L.Stream, [&] { Memory.Reader.prepare(With.Pinned); });
  Memory.read(L, /*Anyway=*/true);
  collect(/*WaitForReading=*/true);
  propose(/*Last=*/true);
}

Route *Specializer::meet(const Launch &L, Lock &Held, Tuner::Step &Unmatched) {
  const void *Last = std::exchange(
      Policy.Part.Stream,
      L.InGraph || L.Stream == CU_STREAM_PER_THREAD ? nullptr : L.Stream);
  Policy.Part.InGraph = L.InGraph;
  Policy.Part.SinceWait = L.SinceWait;
  collect();
  Policy.pass(Routes.Unmatched.stop());
  // Racing a graph's many small kernels one by one would take the whole budget,
  // and the graph's noise would choose the winners.
  bool Counts = L.InGraph ? Policy.Part.isAlwaysRaced() || Policy.Part.isMajor()
                          : Last == Policy.Part.Stream;
  Policy.Part.noteBacklog(Counts ? L.Backlog : 0);
  Policy.Part.noteNeighbours(Last == Policy.Part.Stream ? 0 : L.Unawaited);
  propose(/*Last=*/false);
  if (Memory.Reader.needsPreparing() && (Policy.watches() || Memory.isNeeded()))
    With.Gate.whileIdle(L.Stream, [&] { Memory.Reader.prepare(With.Pinned); });

  Route *R = Routes.match(L);
  if (!R && Policy.watches()) {
    Unmatched = Policy.watch(takeSample(L, Target.Kernel));
    if (Policy.proposesAtOnce()) {
      propose(/*Last=*/false);
      R = Routes.match(L);
    } else if (Unmatched.Timed && Policy.isAtFirstLaunch() &&
               Replays.wants(L)) {
      replayFirst(L, Unmatched);
      R = Routes.match(L);
    }
  }
  if (R) {
    interrupt(*R);
    if (!R->Declined)
      Policy.reconsider(R->Shape);
    if (Replays.wants(L))
      Replays.race(L, R->Shape, [&] { advance(*R, Held, {L.Stream}); });
    With.Polled.add(shared_from_this(), advance(*R, Held, {L.Stream}));
  }
  Memory.read(L, /*Anyway=*/R ? L.InGraph && Memory.isNeeded()
                              : Unmatched.Timed || Policy.proposesAtOnce());
  return R;
}

/// Until a variant is trusted, the program's own launch runs the generic
/// kernel.
Specializer::Plan Specializer::planFor(const Launch &L,
                                       const Tuner::Step &Step) {
  Plan P{Step, Variants.get(*Step.Shape, Step.Trial)};
  if (!Checks || !P.Code || Checks->trusts(*P.Code))
    return P;
  if (L.Stream)
    Checks->rehearse(L, Step, *P.Code);
  if (Checks->trusts(*P.Code))
    return P;
  if (Step.Timed)
    Policy.report(Step, std::nullopt);
  return {};
}

Specializer::Standing Specializer::standing(const Launch &L, Route &R) {
  Contest &C = Policy.Contests[R.Shape];
  if (!R.Declined)
    Policy.reconsider(R.Shape);
  uint32_t Trial = C.favourite();
  Variant *Code = planFor(L, {{Trial}, R.Shape}).Code;
  if (Trial && !Code)
    return {.Shape = R.Shape, .Open = true};
  News.follow(Policy, R.Shape);
  LastChosen = Code ? Code : LastChosen;
  if (C.shape().Winner == 0U && !R.Declined && !Policy.mayReconsider(R.Shape) &&
      !Policy.willEarnMore(R.Shape)) {
    // First, so that no launch with the weaker guard is handed a variant.
    interrupt(R);
    R.Steady.grant(nullptr, 0);
    R.Declined = true;
    R.Timed = false;
    Memory.reconsider();
  }
  if (Code && !Code->accepts(L))
    Code = nullptr;
  return {R.Shape, Code ? Trial : 0, Code,
          C.isOpen() || Memory.isNeeded() || Policy.mayReconsider(R.Shape)};
}

void Specializer::begin(Plan &P) {
  if (!P.Step.Timed)
    return;
  P.Watch = Timer.begin();
  // The same path to the driver for all, or its cost would be in the times.
  if (!P.Code)
    P.Code = &Generic;
}

/// Nothing unless \p L belongs to a sequence that is being timed. The rest of
/// its launches then pass without asking, as they will if it wins.
std::optional<Specializer::Plan> Specializer::planSequence(const Launch &L,
                                                           Route &R) {
  Measurer::Sequence *Open = Timer.sequence(R.Shape);
  if (!Open)
    return std::nullopt;
  interrupt(R);
  Variant *Code = Variants.get(R.Shape, Open->Step.Trial);
  bool Refused = Code && !Code->accepts(L);
  if (Refused)
    Policy.Contests[R.Shape].refuse(Open->Step.Trial);
  // A declined route has a guard that is too weak for a variant.
  bool Lost = Refused || R.Declined || Open->Stream != L.Stream;
  if (Lost || Open->Launches >= Contest::SequenceLength) {
    Timer.endSequence(R.Shape, Lost ? nullptr : L.Stream);
    return std::nullopt;
  }
  // Its turn has booked the first launch, and its report books the gain.
  Policy.Contests[R.Shape].count(Open->Launches++ > 0, R.SteadyTrial = 0);
  R.Steady.grant(Code, Contest::SequenceLength - Open->Launches);
  return Plan{.Code = Code};
}

Specializer::Plan Specializer::planRoute(const Launch &L, Route &R) {
  Contest &C = Policy.Contests[R.Shape];
  if (!std::exchange(R.Timed, true))
    C.GuardTime = R.timeGuard(L);
  Policy.Part.AfterBackwards = Sweep::wentBackwards();
  if (R.Steady.takeAlarm())
    C.noteAlarm();
  if (std::optional<Plan> Rest = planSequence(L, R))
    return *Rest;
  std::optional<Tuner::Step> Turn =
      Policy.next(R.Shape, nullptr, 1,
                  kindOfLaunch(Target.Kernel, takeSample(L, Target.Kernel)));
  Standing Now = standing(L, R);
  Plan P = Turn ? planFor(L, *Turn) : Plan{.Code = Now.Code};
  if (!Turn)
    C.count(1, Now.Trial);
  // Another thread may have been granted launches while this one waited.
  interrupt(R);
  if (P.Step.Sequence) {
    Timer.beginSequence(P.Step, L.Stream);
    return planSequence(L, R).value_or(Plan());
  }
  R.SteadyTrial = Now.Trial;
  if (Contest::Rest Rest = C.rest(); !Checks || !Checks->isWaiting())
    R.Steady.grant(Now.Code, Rest.Launches, Rest.Alarm);
  return P;
}

Specializer::Plan Specializer::plan(const Launch &L) {
  if (!Target.Original.allows(L))
    return {};
  Ledger::Meter Watching(books(), Cost::Watching);
  RelaxedCapture Relaxed;
  Lock Held(Mutex);
  Plan P;
  if (Route *R = meet(L, Held, P.Step))
    P = planRoute(L, *R);
  else
    Routes.Unmatched.grant(nullptr, Policy.rest());
  Quiet = Policy.isQuiet();
  begin(P);
  With.Polled.add(shared_from_this(), awaited());
  bool Idle =
      !L.Backlog || driver().StreamQuery(L.Stream) != CUDA_ERROR_NOT_READY;
  books().noteStream(Idle);
  if (!Idle)
    Watching.hide();
  return P;
}

void Specializer::complete(const Plan &P, Outcome Result) {
  if (!P.Step.Timed)
    return;
  Lock Held(Mutex);
  Timer.end(P.Step, P.Watch, Result == Outcome::Ran ? P.Launches : 0);
  if (Result == Outcome::Refused && P.Step.Trial && P.Step.Heat)
    Policy.Contests[*P.Step.Shape].refuse(P.Step.Trial);
  With.Polled.add(shared_from_this(), Timer.need());
}

Need Specializer::poll(bool Drained) {
  Lock Held(Mutex);
  if (Unloaded)
    return Need::Nothing;
  collect();
  if (Policy.isSurprised())
    Policy.pass(Routes.Unmatched.stop());
  size_t Known = Routes.size();
  propose(/*Last=*/false);
  Need Most = awaited();
  // By index: more routes may come while advance() waits.
  for (size_t I = 0; I < Routes.size(); ++I) {
    Contest &C = Policy.Contests[I];
    if (C.Abandoned || (I < Known && !C.launches() && !C.isUnderWay()))
      continue;
    interrupt(Routes[I]);
    Most = std::max(Most, advance(Routes[I], Held, {.Drained = Drained}));
    if (C.launches() && !Checks)
      News.follow(Policy, I);
  }
  return Most;
}

double Specializer::tally(bool InContext) {
  Lock Held(Mutex);
  if (InContext && !Unloaded)
    collect();
  Policy.pass(Routes.Unmatched.stop());
  for (size_t I = 0; I < Routes.size(); ++I)
    interrupt(Routes[I]);
  return Policy.Part.Work;
}

void Specializer::finish(uint64_t Launches, bool InContext, bool Must) {
  if (!Launches || !learns(With.Support.Config.Mode))
    return;
  tally(InContext);
  // About what a worker's start costs.
  constexpr double Price = 500;
  Lock Held(Mutex);
  if (!InContext && hasFaulted())
    for (Contest &C : Policy.Contests)
      for (uint32_t Trial : C.unproven()) {
        News.dismiss(C, Trial, {DropReason::Faulted});
        Must = true;
      }
  if (!Must && books().isLimited() &&
      (!Policy.hasNews() || !books().affordsRecord()))
    return;
  Policy.addLaunches(Launches);
  size_t Known = Routes.size();
  propose(/*Last=*/true);
  for (auto [Shape, C] : enumerate(Policy.Contests)) {
    C.conclude();
    if (C.Abandoned || Unloaded || (Shape < Known && !C.launches()))
      continue;
    if (C.launches() && !Checks)
      News.follow(Policy, Shape);
    if (Policy.yields(Shape))
      continue;
    if (With.Support.waits())
      Variants.order(Shape, Order::Hurry::Awaited);
    else if (C.isOpen() && books().affords(Price))
      Variants.orderAhead(Shape);
    while (std::shared_ptr<Order> Pending =
               With.Support.waits() ? Variants.unfinished(Shape) : nullptr)
      Pending->waitWhilePatient();
  }
  News.save(Policy);
}

void Specializer::unload(bool FreeCode) {
  Lock Held(Mutex);
  Unloaded = true;
  if (!FreeCode)
    return;
  Variants.unload();
  Timer.discard();
}

std::optional<std::string> Specializer::chosenKey() {
  Lock Held(Mutex);
  return LastChosen ? std::optional(LastChosen->key()) : std::nullopt;
}

} // namespace jitspec
