// Loading code waits for every running kernel, and holds up other threads'
// launches meanwhile, so it deadlocks a kernel that spins for a later one. This
// tracks the work that we saw, to load only when all of it is done.
//
// A stream is touched only during a call that names it: at any other time it
// may be destroyed or capturing. Other streams are followed through events.

#ifndef JITSPEC_LAUNCH_STREAMTRACKER_H
#define JITSPEC_LAUNCH_STREAMTRACKER_H

#include "Driver.h"
#include <atomic>
#include <memory>
#include <mutex>

#include <vector>

namespace jitspec {

/// Unlike a thread ID, never used again.
uint64_t threadSerial();

/// The work that one thread has put on one stream, counted in calls.
struct alignas(64) StreamRecord : std::enable_shared_from_this<StreamRecord> {
  explicit StreamRecord(CUstream Stream) : Stream(Stream) {}

  std::atomic<CUstream> Stream; ///< Null once destroyed.
  const uint64_t Thread = threadSerial();
  std::atomic<uint64_t> Begun = 0, Queued = 0, Finished = 0;
  std::atomic<CUevent> Marker = nullptr;
  std::atomic<uint64_t> Marked = 0; ///< How much was queued before the marker.
};

/// Null and the other default streams, as the driver names them.
inline CUstream resolveStream(CUstream Stream, bool PerThread) {
  return Stream ? Stream : PerThread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
}

/// A stream that the current call names.
class CurrentStream {
public:
  explicit CurrentStream(CUstream Handle) : Handle(Handle) {}

  /// True also if that cannot be told. Asks the driver at most once.
  bool isCapturing() {
    if (!Capturing) {
      CUstreamCaptureStatus Status = CU_STREAM_CAPTURE_STATUS_NONE;
      Capturing =
          Handle != CU_STREAM_LEGACY &&
          (driver().StreamIsCapturing(Handle, &Status) != CUDA_SUCCESS ||
           Status != CU_STREAM_CAPTURE_STATUS_NONE);
    }
    return *Capturing;
  }

  const CUstream Handle;

private:
  std::optional<bool> Capturing;
};

class StreamTracker {
public:
  /// How far some streams had got at one moment.
  using Snapshot =
      std::vector<std::pair<std::shared_ptr<StreamRecord>, uint64_t>>;

  /// Encloses a call that puts work on a stream. Takes no lock, unless it has
  /// to wait for a load.
  class Work {
  public:
    Work(StreamTracker &Tracker, StreamRecord &Record, CurrentStream &Stream);
    ~Work();
    Work(const Work &) = delete;

  private:
    StreamTracker &Tracker;
    StreamRecord &Record;
    CurrentStream &Stream;
    uint64_t Number;
  };

  std::shared_ptr<StreamRecord> add(CUstream Stream);

  /// Of the calling thread's view of \p Stream, or of all streams if null.
  Snapshot snapshot(CUstream Stream);
  static void markFinished(const Snapshot &Work);
  /// Also asks for markers, so that a later call can say yes.
  bool hasFinished(const Snapshot &Work);

  void beforeDestroying(CUstream Stream);

  /// Calls \p Load, with new work held back, if no work is left. \p Current may
  /// be null; otherwise it is not capturing.
  bool whileIdle(CUstream Current, llvm::function_ref<void()> Load);

private:
  bool isIdle();

  std::atomic<bool> Loading = false, WantsMarkers = false;
  std::mutex LoadMutex, Mutex;
  std::vector<std::shared_ptr<StreamRecord>> Records;
  size_t PurgeAt = 16;
};

} // namespace jitspec

#endif
