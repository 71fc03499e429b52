#include "Budget.h"

using namespace llvm;

namespace jitspec {

/// Past this, waiting for more launches costs more than a wasted compile.
static constexpr double UrgentTime = 200'000;
static constexpr uint64_t LaunchesToWatch = 16;
static constexpr size_t ShapesPerRun = 11;
/// Later shapes are not split by value, so that the last ones cover the rest.
static constexpr size_t SplitShapesPerRun = 8;
static constexpr double CompileTimePerGpuTime = 500;
static constexpr double SmallestShare = 0.0025;

bool Budget::isWorthRacing(double Time, const Stake &Kernel) {
  return Kernel.isAlwaysRaced() ||
         ((Time >= ShortestTime || Kernel.isQueued()) &&
          !Kernel.hidesBehindHost(Time) && Kernel.share() >= SmallestShare);
}

bool Budget::isEarned(const Profile &Known, const Watcher &Watched,
                      const Stake &Kernel, bool Last) {
  double Time = Watched.totalTime();
  return Time > 0 && Known.UnclaimedTime + Time >= HotTime &&
         Known.CompileTime <=
             (Known.GpuTime + Kernel.Work) * CompileTimePerGpuTime &&
         (Last || Watched.looks() >= LaunchesToWatch || Time >= UrgentTime) &&
         isWorthRacing(Watched.typicalTime(), Kernel);
}

double Budget::priceOfTrial(const Ledger &Books) {
  constexpr double TimingsOfTrial = 16;
  return Books.loadPrice() +
         TimingsOfTrial * (Ledger::TimingCost + Ledger::AskingCost);
}

bool Budget::earnsVariants(const Shape &S, const Stake &Kernel) {
  // Most gains are of a few percent, which shorter launches would not show.
  constexpr double Shortest = 30;
  // What made one variant go wrong may well be in its neighbours too.
  auto WentWrong = [](const Trial &T) {
    return T.Dropped && is_contained({DropReason::Faulted, DropReason::Differs},
                                     T.Dropped->Why);
  };
  return Kernel.Books.isLimited() && !S.Rare && S.Typical >= Shortest &&
         S.Trials.size() > 1 && S.Trials.size() < MostTrials &&
         Kernel.isMajor() && none_of(S.Trials, WentWrong);
}

size_t Budget::variantsEarned(const Shape &S, const Stake &Kernel) {
  constexpr double PartForTrials = 0.005, MostCompiling = 10;
  constexpr size_t InOneHeat = 2;
  if (!earnsVariants(S, Kernel))
    return 0;
  double Price = priceOfTrial(Kernel.Books) + priceOfCompile(S, Kernel.Books);
  double Each =
      std::max(Price / PartForTrials, S.Trials[1].CompileTime / MostCompiling);
  return alignDown(
      static_cast<size_t>(std::min<double>(S.GpuTime / Each, MostTrials)),
      InOneHeat);
}

uint64_t Budget::launchesToPass(const Profile &Known, const Watcher &Watched,
                                const Stake &Kernel, Dice &Random) {
  const Ledger &Books = Kernel.Books;
  if (!Books.isLimited() || Watched.looks() < Watcher::FirstTimings ||
      Watched.surprises())
    return 0;
  if (Watched.times().empty())
    return Watched.launches() / 2;
  double Time = Stake::kernelTime(Watched.typicalTime());
  // Gaps of one length could fall into step with the program's loops.
  auto About = [&](double Launches) {
    return Random.roll() % static_cast<uint64_t>(2 * Launches + 1);
  };
  if (!isWorthRacing(Watched.typicalTime(), Kernel))
    return About(std::min(2 * static_cast<double>(Watched.launches()) + 32,
                          Ledger::LongRest / Time));
  // No variant could be earned sooner.
  if (double Missing = 2 * HotTime - Known.UnclaimedTime - Watched.totalTime();
      Missing > 0)
    return static_cast<uint64_t>(Missing / Watched.meanTime());
  if (Watched.looks() < LaunchesToWatch && Books.affords(-Kernel.credit()))
    return 0;
  return About(Books.rest(Kernel.credit()) / Time /
               (Watched.looks() < LaunchesToWatch ? 8 : 1));
}

size_t Budget::roomToSplit() const {
  return SplitShapesPerRun - std::min(Shapes, SplitShapesPerRun);
}

bool Budget::isSpent() const {
  return Shapes >= ShapesPerRun || Proposals >= 2 * ShapesPerRun;
}

} // namespace jitspec
