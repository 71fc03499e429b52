// Times the steps that the tuner asks for, whether they run as launches or in a
// graph's twin, and tells it the times as they come in. It never waits.

#ifndef JITSPEC_LAUNCH_MEASURER_H
#define JITSPEC_LAUNCH_MEASURER_H

#include "Stopwatch.h"
#include "Tuner.h"
#include <deque>

namespace jitspec {

class Measurer {
public:
  Measurer(StopwatchPool &Pool, Tuner &Policy) : Pool(Pool), Policy(Policy) {}

  /// What to put around a timed step, if one can be had. end() is owed anyway.
  std::optional<Stopwatch> begin() { return Pool.take(); }
  /// \p Ran: the step and both events were queued.
  void end(const Tuner::Step &Step, std::optional<Stopwatch> Watch, bool Ran);

  /// Reports the steps that have ended. The context must be current.
  void collect();
  bool isWaiting() const { return !Running.empty(); }
  /// Gives up the times that are still to come.
  void discard();

private:
  StopwatchPool &Pool;
  Tuner &Policy;
  std::deque<std::pair<Tuner::Step, Stopwatch>> Running;
};

} // namespace jitspec

#endif
