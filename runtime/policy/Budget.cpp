#include "Budget.h"

using namespace llvm;

namespace jitspec {

// Times are in microseconds.
static constexpr double HotTime = 1'000;
/// Past this, waiting for more launches costs more than a wasted compile.
static constexpr double UrgentTime = 200'000;
static constexpr uint64_t LaunchesToWatch = 16;
static constexpr size_t ShapesPerRun = 11;
/// Later shapes are not split by value, so that the last ones cover the rest.
static constexpr size_t SplitShapesPerRun = 8;
static constexpr double CompileTimePerGpuTime = 500;

bool Budget::isEarned(const Profile &Known, const Watcher &Watched, bool Last) {
  double Time = Watched.totalTime();
  return Time > 0 && Known.UnclaimedTime + Time >= HotTime &&
         Known.CompileTime <= (Known.GpuTime + Time) * CompileTimePerGpuTime &&
         (Last || Watched.launches() >= LaunchesToWatch || Time >= UrgentTime);
}

size_t Budget::roomToSplit() const {
  return SplitShapesPerRun - std::min(Shapes, SplitShapesPerRun);
}

bool Budget::isSpent() const {
  return Shapes >= ShapesPerRun || Proposals >= 2 * ShapesPerRun;
}

} // namespace jitspec
