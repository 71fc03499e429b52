// Times the steps that the tuner asks for, whether they run as launches or in a
// graph's twin, and tells it the times as they come in. It never waits.

#ifndef JITSPEC_LAUNCH_MEASURER_H
#define JITSPEC_LAUNCH_MEASURER_H

#include "Brake.h"
#include "Stopwatch.h"
#include "Tuner.h"
#include <deque>

namespace jitspec {

class Measurer {
public:
  Measurer(StopwatchPool &Pool, Tuner &Policy) : Pool(Pool), Policy(Policy) {}

  /// What to put around a timed step, if one can be had. end() is owed anyway.
  std::optional<Stopwatch> begin() { return Pool.take(); }
  /// \p Launches: how many the step has queued between the two events. It is 0
  /// if it or one of them failed.
  void end(const Tuner::Step &Step, std::optional<Stopwatch> Watch,
           uint64_t Launches);

  /// Reports the steps that have ended. The context must be current.
  void collect();
  Need need() const;
  /// Gives up the times that are still to come.
  void discard();

private:
  struct Timing {
    Tuner::Step Step;
    Stopwatch Watch;
    uint64_t Launches;
  };
  StopwatchPool &Pool;
  Tuner &Policy;
  std::deque<Timing> Running;
};

} // namespace jitspec

#endif
