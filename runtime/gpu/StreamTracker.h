// The record of the work that we saw put on each stream, and of how much of it
// is done.
//
// A stream is touched only during a call that names it: at any other time it
// may be destroyed or capturing. Other streams are followed through events.

#ifndef JITSPEC_GPU_STREAMTRACKER_H
#define JITSPEC_GPU_STREAMTRACKER_H

#include "Driver.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace jitspec {

/// Unlike a thread ID, never used again.
uint64_t threadSerial();

/// The work that one thread has put on one stream, counted in calls.
struct alignas(64) StreamRecord : std::enable_shared_from_this<StreamRecord> {
  StreamRecord(CUstream Stream, uint64_t Number)
      : Stream(Stream), Number(Number) {}

  /// The first \p Count calls are done.
  void finish(uint64_t Count);

  std::atomic<CUstream> Stream; ///< Null once destroyed.
  const uint64_t Number;        ///< Of records made before it.
  const uint64_t Thread = threadSerial();
  std::atomic<uint64_t> Begun = 0, Queued = 0, Finished = 0;
  std::atomic<CUevent> Marker = nullptr;
  std::atomic<uint64_t> Marked = 0; ///< How much was queued before the marker.
  std::atomic<bool> Shared = false; ///< Another record is for the same stream.
  /// For the Brake and the WaitFilter, in the record's thread.
  uint64_t BrakeAt = 0, BusyIn = 0;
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
      llvm::SmallVector<std::pair<std::shared_ptr<StreamRecord>, uint64_t>, 2>;

  std::shared_ptr<StreamRecord> add(CUstream Stream);
  bool hasOneRecord() const {
    return Added.load(std::memory_order_relaxed) == 1;
  }
  /// The call that StreamRecord::Begun counts as \p Number has returned.
  void noteQueued(StreamRecord &Record, CurrentStream &Stream, uint64_t Number);

  /// Of the calling thread's view of \p Stream, or of all streams if null.
  Snapshot snapshot(CUstream Stream);
  static void markFinished(const Snapshot &Work);
  /// Also asks for markers, so that a later call can say yes.
  bool hasFinished(const Snapshot &Work);

  void beforeDestroying(CUstream Stream);

  /// Whether all work is done. \p Current is a stream that the caller may touch
  /// and that is not capturing, or null.
  bool isIdle(CUstream Current);
  bool isOnlyBusyOne(const StreamRecord &Record);

  /// How many markers were recorded since the last call.
  uint64_t takeMarkerCount() { return MarkersMade.exchange(0); }

private:
  void purge();
  void forgetName(StreamRecord &Record);

  std::atomic<bool> Asked = false; ///< Whether some work is done.
  std::atomic<int64_t> MarkersWanted = 0;
  std::atomic<uint64_t> MarkersMade = 0;
  std::mutex Mutex;
  std::vector<std::shared_ptr<StreamRecord>> Records;
  llvm::DenseMap<CUstream, llvm::SmallVector<StreamRecord *, 1>> Named;
  /// Stands for the destroyed streams whose last work has no marker.
  std::shared_ptr<StreamRecord> Untraceable;
  std::atomic<size_t> Added = 0;
  size_t PurgeAt = 16;
};

} // namespace jitspec

#endif
