// Loading code waits for every running kernel, and holds up other threads'
// launches meanwhile, so it deadlocks a kernel that spins for a later one. The
// gate lets a load through only when all work is done, and holds new work back
// until the load is over.

#ifndef JITSPEC_GPU_LOADGATE_H
#define JITSPEC_GPU_LOADGATE_H

#include "StreamTracker.h"

namespace jitspec {

class LoadGate {
public:
  explicit LoadGate(StreamTracker &Streams) : Streams(Streams) {}

  /// Encloses a call that puts work on a stream. Takes no lock, unless it has
  /// to wait for a load.
  class Work {
  public:
    Work(LoadGate &Gate, StreamRecord &Record, CurrentStream &Stream);
    ~Work() { Gate.Streams.noteQueued(Record, Stream, Number); }
    Work(const Work &) = delete;

  private:
    LoadGate &Gate;
    StreamRecord &Record;
    CurrentStream &Stream;
    uint64_t Number;
  };

  /// Calls \p Load, with new work held back, if no work is left. \p Current is
  /// as for StreamTracker::isIdle.
  bool whileIdle(CUstream Current, llvm::function_ref<void()> Load);

private:
  StreamTracker &Streams;
  std::atomic<bool> Loading = false;
  std::mutex Mutex; ///< Held for the whole of a load.
};

} // namespace jitspec

#endif
