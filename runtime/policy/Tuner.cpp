#include "Tuner.h"
#include "Race.h"
#include "SearchSpace.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace jitspec {

Tuner::Tuner(const KernelInfo &Kernel, Profile Earlier, TunerOptions Options)
    : Kernel(Kernel), Options(Options), Known(std::move(Earlier)),
      Watched(Kernel, Options.Timed) {
  ++Known.Runs;
  Known.Declined.reset();
  Known.Fields = Kernel.Fields;
  for (const Shape &S : Known.Shapes) {
    States.push_back({Search(S)});
    if (!S.Used)
      Watched.Chooser.noteUnused(S.Assumed);
  }
}

Tuner::Step Tuner::watch(const Sample &S) {
  return {0, !closed() && Watched.watch(S, Random), std::nullopt};
}

Tuner::Step Tuner::next(size_t Index, bool Loaded) {
  Shape &S = Known.Shapes[Index];
  S.Used = true;
  S.LastRun = Known.Runs;
  Known.GpuTime += S.Typical;
  if (!Loaded)
    return {};
  if (S.Winner)
    return {*S.Winner, false, Index};
  auto [Trial, Timed] = States[Index].Race.next(S, Random);
  return {Trial, Timed, Index};
}

void Tuner::report(const Step &Done, std::optional<double> Microseconds) {
  assert(Done.Timed);
  if (Done.Shape)
    States[*Done.Shape].Race.report(Known.Shapes[*Done.Shape], Done.Trial,
                                    Microseconds);
  else if (Microseconds)
    Watched.addTime(*Microseconds);
}

void Tuner::addShape(Facts F) {
  Shape S;
  S.Typical = Watched.typicalTime();
  S.LastRun = Known.Runs;
  S.Rare = Watched.launches() < 4;
  S.Trials.emplace_back();
  if (Options.OnlyRecipe)
    S.Trials.push_back({Options.OnlyRecipe->fittedTo(Kernel, F)});
  else
    for (const Recipe &R : recipesFor(Kernel, F))
      S.Trials.push_back({R});
  if (!Options.Timed) {
    S.Trials.resize(2);
    S.Winner = 1;
  }
  // A kernel launched once per run cannot spare its only timing.
  if (Watched.launches() == 1)
    S.Trials[0].Times = Watched.times();
  S.Assumed = std::move(F);
  States.push_back({Search(S)});
  Known.Shapes.push_back(std::move(S));
}

bool Tuner::propose(bool Last) {
  if (!Watched.launches() ||
      (Options.Timed && !Budget::isEarned(Known, Watched, Last)))
    return false;
  for (auto [S, State] : zip(Known.Shapes, States))
    if (!S.Winner && (!S.Used || S.LastRun == Known.Runs))
      State.Abandoned |= Watched.Chooser.assumesChangingValue(S.Assumed);

  size_t Before = Known.Shapes.size();
  for (Facts &F : Watched.commonFacts(Allowance.roomToSplit())) {
    std::optional<std::string> Dear = findDearConstant(Kernel, F);
    if (Dear && Options.Timed && Options.BesideSass)
      Known.Declined = {DeclineReason::ReadsConstant, demangle(*Dear)};
    else if (none_of(Known.Shapes,
                     [&](const Shape &S) { return S.Assumed == F; }))
      addShape(std::move(F));
  }
  Allowance.noteProposal(Known.Shapes.size() - Before);
  if (Allowance.isSpent())
    Known.Declined = {DeclineReason::ValuesKeepChanging};

  Known.GpuTime += Watched.totalTime();
  Known.UnclaimedTime = 0;
  Watched.restart();
  return true;
}

void Tuner::conclude() {
  for (Shape &S : Known.Shapes)
    if (!S.Winner)
      judge(S, /*RunEnds=*/true);
}

void Tuner::charge(size_t Index, double Microseconds) {
  if (Microseconds > 0 && !std::exchange(Known.Shapes[Index].Charged, true))
    Known.CompileTime += Microseconds;
}

void Tuner::drop(size_t Index, uint32_t Trial, Drop Why) {
  States[Index].Race.drop(Known.Shapes[Index], Trial, std::move(Why));
}

bool Tuner::wasUsedLately(size_t Index) const {
  return Known.Shapes[Index].LastRun + 2 >= Known.Runs;
}

Profile Tuner::profile() const {
  Profile Result = Known;
  Result.GpuTime += Watched.totalTime();
  Result.UnclaimedTime += Watched.totalTime();
  Result.Shapes.clear();
  for (auto [S, State] : zip(Known.Shapes, States)) {
    if (State.Abandoned)
      continue;
    Shape &Kept = Result.Shapes.emplace_back(S);
    if (!State.Race.hasFailed())
      continue;
    // The cause may be gone by the next run, so this verdict is not remembered.
    Kept.Winner.reset();
    for (Trial &T : Kept.Trials)
      if (T.Dropped && !isFinal(T.Dropped->Why)) {
        Result.Declined = {DeclineReason::Failure, T.Dropped->text()};
        T.Dropped.reset();
      }
  }
  return Result;
}

} // namespace jitspec
