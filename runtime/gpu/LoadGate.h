// Loading code waits for every running kernel, and holds up other threads'
// launches meanwhile, so it deadlocks a kernel that spins for a later one. The
// gate lets a load through only when all work is done, and holds new work back
// until the load is over.
//
// Streams can also wait for the host through calls that no hook sees. The
// driver tells whether a whole context is idle, but asking spoils any capture.

#ifndef JITSPEC_GPU_LOADGATE_H
#define JITSPEC_GPU_LOADGATE_H

#include "StreamTracker.h"

namespace jitspec {

class LoadGate {
public:
  /// What the program could be doing unseen.
  struct Unseen {
    bool Waits = false, Captures = false;
  };
  LoadGate(StreamTracker &Streams, Unseen (*FindUnseen)())
      : Streams(Streams), FindUnseen(FindUnseen) {}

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
  /// as for StreamTracker::isIdle. \p Drained: the caller has just waited for
  /// the whole context.
  bool whileIdle(CUstream Current, llvm::function_ref<void()> Load,
                 bool Drained = false);
  uint64_t takeMarkerCount() { return Streams.takeMarkerCount(); }

private:
  bool hasNoUnseenWork();

  StreamTracker &Streams;
  Unseen (*FindUnseen)();
  CUevent Probe = nullptr;
  std::atomic<bool> Loading = false;
  std::mutex Mutex; ///< Held for the whole of a load.
};

} // namespace jitspec

#endif
