// A child that calls exec always signals its parent, and an orphan signals a
// subreaper. So a keeper stands in between: a clone with no exit signal that
// never calls exec, and that starts, times and reaps the worker. It borrows the
// memory of a thread of ours, which sleeps until it ends, and dies with it.

#ifndef JITSPEC_CLIENT_KEEPER_H
#define JITSPEC_CLIENT_KEEPER_H

#include <cstddef>

namespace jitspec {

/// Plain data, as the keeper must call no instrumented library code.
struct KeptProcess {
  const char *Path = nullptr;
  const char *Folder = ""; ///< Where it starts, if that still exists.
  char *const *Arguments = nullptr, *const *Environment = nullptr;
  int Input = -1, Output = -1;
  long Seconds = 0; ///< 0 is no limit.

  /// Returns when the process has ended. All signals must be blocked.
  void run();
  /// For another thread: returns once the process runs, or has failed to.
  void awaitStart();

  int Started = 0; ///< A futex.
  int StartError = 0, Status = 0;
  bool TimedOut = false;

  static constexpr size_t StackSize = 32 << 10;
  alignas(64) char KeeperStack[StackSize], WorkerStack[StackSize];
};

} // namespace jitspec

#endif
