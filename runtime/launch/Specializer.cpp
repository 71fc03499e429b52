#include "Specializer.h"
#include "Context.h"
#include "Home.h"
#include "Race.h"
#include "Services.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace jitspec {

Specializer::Specializer(Subject Kernel)
    : Target(std::move(Kernel)),
      Timed(services().Config.Mode != Policy::Always),
      Waits(!Timed || services().Config.Wait),
      Store(Timed ? std::make_optional<ProfileStore>(*Target.Origin.bitcode(),
                                                     Target.Request,
                                                     Target.Where.DeviceName)
                  : std::nullopt),
      Policy(Target.Kernel, Store ? Store->saved() : Profile(),
             {Timed, services().Config.Recipe}),
      Generic(Target.Original, Target.Original.Function) {
  publish();
}

void Specializer::decline(const Twine &Why) const {
  if (services().Messages.wantsInfo())
    services().Messages.info("declined " + demangle(Target.Kernel.Name) + ": " +
                             Why);
}

void Specializer::publish() {
  for (const Shape &S : Policy.shapes().drop_front(Routes.size())) {
    Route &R = Routes.emplace_back(
        Guard(S.Assumed, Target.Kernel, Target.Origin.constants()),
        Routes.size());
    R.Variants.resize(S.Trials.size());
  }
  Table &T = Tables.emplace_back();
  T.Closed = !Policy.closed().empty();
  for (Route &R : Routes)
    if (!Policy.isAbandoned(R.Shape))
      T.Routes.push_back(&R);
  sort(T.Routes, [](const Route *A, const Route *B) {
    return std::pair(A->Check.strength(), B->Shape) >
           std::pair(B->Check.strength(), A->Shape);
  });
  Published.store(&T, std::memory_order_release);
}

Specializer::Route *Specializer::match(const Launch &L) const {
  for (Route *R : Tables.back().Routes)
    if (R->Check.holds(L))
      return R;
  return nullptr;
}

void Specializer::readTimings() {
  for (; !Running.empty() && !Running.front().second.isRunning();
       Running.pop_front()) {
    auto [Step, Watch] = Running.front();
    Policy.report(Step, Watch.microseconds());
    Target.Where.Stopwatches.giveBack(Watch);
  }
}

void Specializer::propose(bool Last) {
  size_t Known = Routes.size();
  if (!Policy.propose(Last))
    return;
  publish();
  for (Route &R : drop_begin(Routes, Known))
    order(R);
  if (!Policy.closed().empty())
    decline(Policy.closed());
  if (!Last)
    save();
}

void Specializer::order(Route &R) {
  R.Wanted = true;
  if (Unloaded || R.Ordered || R.Loaded || (!Waits && Order::isCongested()))
    return;
  const Shape &S = Policy.shapes()[R.Shape];
  R.Trials = S.neededTrials();
  std::vector<CompileRequest> Requests(R.Trials.size(), Target.Request);
  for (auto [Request, Trial] : zip(Requests, R.Trials)) {
    Request.Assumed = S.Assumed;
    Request.Recipe = S.Trials[Trial].Recipe;
  }
  R.Loaded = Requests.empty();
  if (!R.Loaded)
    R.Ordered =
        Order::place(*Target.Origin.bitcode(), std::move(Requests), !Waits);
}

void Specializer::load(Route &R) {
  Services &S = services();
  Trace::Span Loading(S.Timeline, "load", Target.Kernel.Name);
  auto Fail = [&](uint32_t Trial, const std::string &Why) {
    if (!S.Config.NoCompile)
      S.Messages.warn(Why, Why + "; running kernels unspecialized");
    Policy.drop(R.Shape, Trial, Why);
  };
  uint64_t CompileTime = 0;
  std::vector<Order::Outcome> &Outcomes = R.Ordered->wait();
  for (auto [Index, Trial, O] : enumerate(R.Trials, Outcomes)) {
    if (!O.Code) {
      Fail(Trial, O.Failure);
      continue;
    }
    CompileTime += O.Code->CompileMicroseconds;
    if (any_of(ArrayRef(Outcomes).take_front(Index),
               [&](const Order::Outcome &Other) {
                 return Other.Code && Other.Code->Bytes == O.Code->Bytes;
               }))
      Policy.drop(R.Shape, Trial, SameCode.str());
    else if (Error E = Variant::load(Target.Original, *O.Code,
                                     R.Ordered->request(Index),
                                     Target.Addresses, O.Key)
                           .moveInto(R.Variants[Trial]))
      Fail(Trial, toString(std::move(E)));
    else if (R.Variants[Trial]->outgrowsStack())
      Policy.drop(R.Shape, Trial, "it needs a larger stack than the program");
  }
  Policy.charge(R.Shape, static_cast<double>(CompileTime));
  R.Ordered.reset();
  R.Loaded = true;
}

void Specializer::advance(Route &R, Lock &Held, CUstream Current,
                          bool MayLoad) {
  order(R);
  if (std::shared_ptr<Order> Pending = R.Ordered; Pending && Waits) {
    Held.unlock();
    Pending->wait();
    Held.lock();
  }
  if (Unloaded || !R.Ordered || !R.Ordered->isDone())
    return;
  if (MayLoad ||
      none_of(R.Ordered->wait(), [](auto &O) { return O.Code.has_value(); }))
    load(R);
  else
    Target.Where.Streams.whileIdle(Current, [&] { load(R); });
}

void Specializer::settle(Route &R) {
  const Shape &S = Policy.shapes()[R.Shape];
  if (!S.Winner || !R.Loaded || R.Settled)
    return;
  R.Winner = R.Variants[*S.Winner].get();
  R.Settled.store(true, std::memory_order_release);
  if (R.Winner)
    LastChosen = R.Winner;
  if (services().Messages.wantsInfo()) {
    std::string Details =
        verdict(S) + ", for " + describe(S.Assumed, &Target.Kernel);
    if (R.Winner)
      services().Messages.info("chose variant of " +
                               demangle(Target.Kernel.Name) + ": " + Details);
    else
      decline(Details);
  }
  // Not at every warm start, and not only at an exit that may never come.
  if (R.Raced)
    save();
}

void Specializer::preload(const Launch *First) {
  Lock Held(Mutex);
  if (First && !Timed && Target.Original.allows(*First)) {
    Policy.watch(takeSample(*First, Target.Kernel, Target.Origin.constants()));
    propose(/*Last=*/false);
  }
  const Route *Matched = First ? match(*First) : nullptr;
  for (size_t I = 0; I < Routes.size(); ++I)
    if (&Routes[I] == Matched || Policy.wasUsedLately(I))
      advance(Routes[I], Held, nullptr, /*MayLoad=*/true);
}

void Specializer::recall(const Launch &L) {
  Lock Held(Mutex);
  Route *R = match(L);
  if (R && R->Loaded && Policy.shapes()[R->Shape].Winner) {
    Policy.next(R->Shape, /*Loaded=*/true);
    settle(*R);
  }
}

Specializer::Plan Specializer::plan(const Launch &L) {
  if (!Target.Original.allows(L))
    return {};
  RelaxedCapture Relaxed;
  Lock Held(Mutex);
  readTimings();
  propose(/*Last=*/false);
  Plan P;
  Route *R = match(L);
  if (!R) {
    P.Step =
        Policy.watch(takeSample(L, Target.Kernel, Target.Origin.constants()));
    if (!Timed) {
      propose(/*Last=*/false);
      R = match(L);
    }
  }
  if (R) {
    advance(*R, Held, L.Stream, /*MayLoad=*/false);
    P.Step = Policy.next(R->Shape, R->Loaded);
    P.Code = R->Variants[P.Step.Trial].get();
    R->Raced |= P.Step.Timed;
    settle(*R);
  }
  if (P.Step.Timed) {
    P.Watch = Target.Where.Stopwatches.take();
    // The same path to the driver for all, or its cost would be in the times.
    if (!P.Code)
      P.Code = &Generic;
  }
  if (P.Step.Timed || (R && !R->Loaded))
    Target.Where.awaitNews(shared_from_this());
  return P;
}

void Specializer::complete(const Plan &P, Outcome Result) {
  if (!P.Step.Timed)
    return;
  Lock Held(Mutex);
  if (P.Watch && Result == Outcome::Ran) {
    Running.emplace_back(P.Step, *P.Watch);
    return;
  }
  if (P.Watch)
    Target.Where.Stopwatches.giveBack(*P.Watch);
  Policy.report(P.Step, std::nullopt);
  if (Result == Outcome::Refused && P.Step.Trial)
    Policy.drop(*P.Step.Shape, P.Step.Trial,
                "it cannot take the program's launch");
}

bool Specializer::poll() {
  Lock Held(Mutex);
  if (Unloaded)
    return false;
  readTimings();
  propose(/*Last=*/false);
  bool Awaits = !Running.empty();
  // By index: more routes may come while advance() waits.
  for (size_t I = 0; I < Routes.size(); ++I) {
    Route &R = Routes[I];
    if (!R.Wanted || Policy.isAbandoned(I))
      continue;
    advance(R, Held, nullptr, /*MayLoad=*/false);
    if (R.Raced)
      settle(R);
    Awaits |= !R.Loaded;
  }
  return Awaits;
}

void Specializer::save() {
  if (Store)
    Store->save(Policy.profile());
}

void Specializer::finish(uint64_t Launches, bool InContext) {
  Lock Held(Mutex);
  if (!Timed || !Launches)
    return;
  Policy.addLaunches(Launches);
  if (InContext)
    readTimings();
  Policy.conclude();
  propose(/*Last=*/true);
  for (Route &R : Routes)
    if (R.Raced)
      settle(R);
    else if (R.Ordered && Waits)
      R.Ordered->wait();
  save();
}

void Specializer::unload(bool FreeCode) {
  Lock Held(Mutex);
  Unloaded = true;
  if (!FreeCode)
    return;
  for (Route &R : Routes)
    for (std::unique_ptr<Variant> &V : R.Variants)
      if (V)
        V->unload();
  for (; !Running.empty(); Running.pop_front())
    Target.Where.Stopwatches.giveBack(Running.front().second);
}

std::optional<std::string> Specializer::chosenKey() {
  Lock Held(Mutex);
  return LastChosen ? std::optional(LastChosen->key()) : std::nullopt;
}

} // namespace jitspec
