// Times the steps that the tuner asks for, whether they run as launches or in a
// graph's twin, and tells it the times as they come in.

#ifndef JITSPEC_LAUNCH_MEASURER_H
#define JITSPEC_LAUNCH_MEASURER_H

#include "Brake.h"
#include "Stopwatch.h"
#include "Tuner.h"
#include <deque>
#include <map>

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

  /// The time of \p Work, after \p SetUp. Only this waits.
  std::optional<double> await(CUstream Stream, llvm::function_ref<bool()> SetUp,
                              llvm::function_ref<bool()> Work);

  /// Launches of one shape that all run one trial, and are timed together with
  /// whatever comes between them.
  struct Sequence {
    Tuner::Step Step;
    Stopwatch Watch;
    CUstream Stream;
    uint64_t Launches = 0;
  };
  /// Before its first launch. Returns null if the step is reported as lost.
  Sequence *beginSequence(const Tuner::Step &Step, CUstream Stream);
  Sequence *sequence(size_t Shape);
  /// Before the launch after its last one, which goes to \p Stream.
  void endSequence(size_t Shape, CUstream Stream);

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
  std::map<size_t, Sequence> Sequences; ///< By shape.
};

} // namespace jitspec

#endif
