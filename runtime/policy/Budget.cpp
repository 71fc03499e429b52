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
  return !Kernel.Books.isLimited() ||
         (Time >= ShortestTime && Kernel.share() >= SmallestShare);
}

bool Budget::isEarned(const Profile &Known, const Watcher &Watched,
                      const Stake &Kernel, bool Last) {
  double Time = Watched.totalTime();
  return Time > 0 && Known.UnclaimedTime + Time >= HotTime &&
         Known.CompileTime <=
             (Known.GpuTime + Kernel.Work) * CompileTimePerGpuTime &&
         (Last || Watched.launches() >= LaunchesToWatch ||
          Time >= UrgentTime) &&
         isWorthRacing(Watched.typicalTime(), Kernel);
}

size_t Budget::roomToSplit() const {
  return SplitShapesPerRun - std::min(Shapes, SplitShapesPerRun);
}

bool Budget::isSpent() const {
  return Shapes >= ShapesPerRun || Proposals >= 2 * ShapesPerRun;
}

} // namespace jitspec
