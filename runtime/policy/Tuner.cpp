#include "Tuner.h"
#include "Race.h"
#include "Recipes.h"
#include <cmath>

using namespace llvm;

namespace jitspec {

// Times are in microseconds.
static constexpr double HotTime = 1'000;
/// Past this, waiting for more launches costs more than a wasted compile.
static constexpr double UrgentTime = 200'000;
static constexpr uint64_t LaunchesToWatch = 16;
static constexpr size_t WindowSize = 64;
static constexpr unsigned ShapesPerRun = 11;
/// Later shapes are not split by value, so that the last ones cover the rest.
static constexpr unsigned SplitShapesPerRun = 8;
static constexpr double CompileTimePerGpuTime = 500;
/// Guarding Facts::Distinct calls the driver, which short kernels cannot repay.
static constexpr double ShortestDistinctTime = 20;

Tuner::Tuner(const KernelInfo &Kernel, Profile Earlier, TunerOptions Options)
    : Kernel(Kernel), Options(std::move(Options)), Known(std::move(Earlier)),
      Chooser(Kernel, /*Patient=*/this->Options.Timed) {
  ++Known.Runs;
  Known.Declined.clear();
  Known.Fields = Kernel.Fields;
  for (const Shape &S : Known.Shapes) {
    addState(S);
    if (!S.Used)
      Chooser.noteUnused(S.Assumed);
  }
}

void Tuner::addState(const Shape &S) {
  // A first launch is slow, but long or rare ones are too dear to spend
  // untimed.
  bool SkipsWarmUp = sampleBounds(S).Least <= 2;
  States.push_back({std::vector<uint32_t>(S.Trials.size()),
                    std::vector<bool>(S.Trials.size(), SkipsWarmUp)});
}

/// Keeps samples and trials from falling into step with the program's loops.
uint64_t Tuner::random() {
  RandomState = RandomState * 6364136223846793005 + 1442695040888963407;
  return RandomState >> 33;
}

Tuner::Step Tuner::watch(const Sample &S) {
  if (!closed().empty())
    return {};
  Chooser.watch(S);
  ++WindowLaunches;
  if (Window.size() < WindowSize)
    Window.push_back(S);
  else if (uint64_t Slot = random() % WindowLaunches; Slot < WindowSize)
    Window[Slot] = S;
  // Events delay a launch, so time ever fewer of them.
  bool Timed = WindowLaunches <= 4 || random() % WindowLaunches < 2;
  return {0, Options.Timed && Timed, std::nullopt};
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

  std::vector<uint32_t> &InFlight = States[Index].InFlight;
  SampleBounds Bounds = sampleBounds(S);
  std::optional<uint32_t> Choice;
  std::pair<size_t, uint64_t> Lowest;
  for (auto [Number, T] : enumerate(S.Trials)) {
    size_t Samples = T.Times.size() + InFlight[Number];
    // A program that never waits gives no feedback, so bound the blind tries.
    if (!T.Dropped.empty() || Samples >= Bounds.Most ||
        InFlight[Number] >= 2 * Bounds.Least)
      continue;
    // With few launches in a run, time some trials well rather than warm up
    // all.
    std::pair Rank(Samples + (States[Index].Warm[Number] ? 0 : 3),
                   Samples ? random() : Number);
    if (!Choice || Rank < Lowest) {
      Choice = Number;
      Lowest = Rank;
    }
  }
  if (!Choice)
    return {leader(S), false, Index};
  if (!States[Index].Warm[*Choice]) {
    States[Index].Warm[*Choice] = true;
    return {*Choice, false, Index};
  }
  ++InFlight[*Choice];
  return {*Choice, true, Index};
}

void Tuner::report(const Step &Done, std::optional<double> Microseconds) {
  if (!Done.Shape) {
    if (Microseconds && WindowLaunches)
      WindowTimes.push_back(*Microseconds);
    return;
  }
  --States[*Done.Shape].InFlight[Done.Trial];
  Shape &S = Known.Shapes[*Done.Shape];
  if (!Microseconds || S.Winner)
    return;
  S.Trials[Done.Trial].Times.push_back(std::round(*Microseconds * 32) / 32);
  judge(S);
}

double Tuner::meanWatchedTime() const {
  return WindowTimes.empty() ? 0 : estimate(WindowTimes).Time;
}

double Tuner::watchedTime() const {
  return meanWatchedTime() * static_cast<double>(WindowLaunches);
}

bool Tuner::hasEarnedShapes(bool Last) const {
  if (Window.empty())
    return false;
  if (!Options.Timed)
    return true;
  double Time = watchedTime();
  return Time > 0 && Known.UnclaimedTime + Time >= HotTime &&
         Known.CompileTime <= (Known.GpuTime + Time) * CompileTimePerGpuTime &&
         (Last || WindowLaunches >= LaunchesToWatch || Time >= UrgentTime);
}

void Tuner::addShape(Facts F) {
  Shape S;
  // The lower median: the first launches of a program can be far too slow.
  sort(WindowTimes);
  S.Typical =
      WindowTimes.empty() ? 0 : WindowTimes[(WindowTimes.size() - 1) / 2];
  S.LastRun = Known.Runs;
  S.Rare = WindowLaunches < 4;
  S.Trials.emplace_back();
  if (!Options.OnlyRecipe.empty())
    S.Trials.push_back({Options.OnlyRecipe});
  else
    for (std::string &Recipe : recipesFor(Kernel, F))
      S.Trials.push_back({std::move(Recipe)});
  if (!Options.Timed) {
    S.Trials.resize(2);
    S.Winner = 1;
  }
  // A kernel launched once per run cannot spare its only timing.
  if (WindowLaunches == 1)
    S.Trials[0].Times = WindowTimes;
  S.Assumed = std::move(F);
  addState(S);
  Known.Shapes.push_back(std::move(S));
  ++ShapesMade;
}

bool Tuner::propose(bool Last) {
  if (!hasEarnedShapes(Last))
    return false;
  for (auto [S, State] : zip(Known.Shapes, States))
    if (!S.Winner && (!S.Used || S.LastRun == Known.Runs))
      State.Abandoned |= Chooser.assumesChangingValue(S.Assumed);

  std::map<Facts, size_t> Groups;
  auto Group = [&](bool Split) {
    Groups.clear();
    for (const Sample &S : Window) {
      Facts F = Chooser.choose(S, Split);
      F.Distinct &= !Options.Timed || meanWatchedTime() >= ShortestDistinctTime;
      ++Groups[F];
    }
  };
  Group(/*Split=*/true);
  if (ShapesMade + Groups.size() > SplitShapesPerRun)
    Group(/*Split=*/false);
  // Rare shapes wait until they have earned a variant by themselves.
  for (const auto &[F, Count] : Groups) {
    auto Same = [&](const Shape &S) { return S.Assumed == F; };
    if (Count * Groups.size() * 4 >= Window.size() &&
        none_of(Known.Shapes, Same))
      addShape(F);
  }

  Known.GpuTime += watchedTime();
  Known.UnclaimedTime = 0;
  Window.clear();
  WindowTimes.clear();
  WindowLaunches = 0;
  if (ShapesMade >= ShapesPerRun || ++Proposals >= 2 * ShapesPerRun)
    Known.Declined = "its values keep changing";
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

void Tuner::drop(size_t Index, uint32_t Trial, std::string Why) {
  Shape &S = Known.Shapes[Index];
  S.Trials[Trial].Dropped = std::move(Why);
  if (S.Winner == Trial)
    S.Winner = 0;
  else if (!S.Winner)
    judge(S);
  // The cause may be gone by the next run, so this verdict is not remembered.
  States[Index].Failed |= S.Winner == 0U && S.Trials[Trial].Dropped != SameCode;
}

bool Tuner::wasUsedLately(size_t Index) const {
  return Known.Shapes[Index].LastRun + 2 >= Known.Runs;
}

Profile Tuner::profile() const {
  Profile Result = Known;
  Result.GpuTime += watchedTime();
  Result.UnclaimedTime += watchedTime();
  Result.Shapes.clear();
  for (auto [S, State] : zip(Known.Shapes, States)) {
    if (State.Abandoned)
      continue;
    Shape &Kept = Result.Shapes.emplace_back(S);
    if (!State.Failed)
      continue;
    Kept.Winner.reset();
    for (Trial &T : Kept.Trials)
      if (T.Dropped != LostRace && T.Dropped != SameCode && !T.Dropped.empty())
        Result.Declined = std::exchange(T.Dropped, "");
  }
  return Result;
}

} // namespace jitspec
