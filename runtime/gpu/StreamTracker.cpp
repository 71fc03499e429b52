#include "StreamTracker.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace jitspec {

/// A stream that gets only a little work, at start-up say, may never be named
/// again. Marking its first calls keeps it from looking busy for ever.
static constexpr uint64_t AlwaysMarked = 4;

uint64_t threadSerial() {
  static std::atomic<uint64_t> Last;
  static thread_local const uint64_t Mine = ++Last;
  return Mine;
}

static void raise(std::atomic<uint64_t> &Counter, uint64_t To) {
  uint64_t Seen = Counter;
  while (Seen < To && !Counter.compare_exchange_weak(Seen, To))
    ;
}

static void mark(StreamRecord &R, CUstream Stream) {
  CUevent Marker = R.Marker;
  if (!Marker &&
      driver().EventCreate(&Marker, CU_EVENT_DISABLE_TIMING) != CUDA_SUCCESS)
    return;
  R.Marker = Marker;
  if (driver().EventRecord(Marker, Stream) == CUDA_SUCCESS)
    R.Marked = R.Queued.load();
}

/// Whether the first \p Count calls are done.
static bool reached(StreamRecord &R, uint64_t Count) {
  uint64_t Marked = R.Marked;
  if (R.Finished < Count && R.Finished < Marked &&
      driver().EventQuery(R.Marker) == CUDA_SUCCESS)
    raise(R.Finished, Marked);
  return R.Finished >= Count;
}

void StreamTracker::noteQueued(StreamRecord &Record, CurrentStream &Stream,
                               uint64_t Number) {
  bool WasIdle = Record.Finished.load(std::memory_order_relaxed) == Number - 1;
  bool Marks =
      Number <= AlwaysMarked || WantsMarkers.load(std::memory_order_relaxed);
  if ((WasIdle || Marks) && Stream.isCapturing()) {
    Record.Begun = Number - 1;
    return;
  }
  Record.Queued.store(Number, std::memory_order_release);
  if (Marks) {
    RelaxedCapture Relaxed;
    mark(Record, Stream.Handle);
  }
}

std::shared_ptr<StreamRecord> StreamTracker::add(CUstream Stream) {
  std::lock_guard Lock(Mutex);
  if (Records.size() >= PurgeAt) {
    RelaxedCapture Relaxed;
    erase_if(Records, [](const std::shared_ptr<StreamRecord> &R) {
      if (R.use_count() > 1 || !reached(*R, R->Begun))
        return false;
      if (R->Marker)
        driver().EventDestroy(R->Marker);
      return true;
    });
    PurgeAt = Records.size() * 2 + 16;
  }
  return Records.emplace_back(std::make_shared<StreamRecord>(Stream));
}

StreamTracker::Snapshot StreamTracker::snapshot(CUstream Stream) {
  std::lock_guard Lock(Mutex);
  Snapshot Result;
  for (const std::shared_ptr<StreamRecord> &R : Records) {
    bool Named = R->Stream == Stream && (Stream != CU_STREAM_PER_THREAD ||
                                         R->Thread == threadSerial());
    if (uint64_t Queued = R->Queued; (Named || !Stream) && Queued > R->Finished)
      Result.emplace_back(R, Queued);
  }
  return Result;
}

void StreamTracker::markFinished(const Snapshot &Work) {
  for (const auto &[Record, Count] : Work)
    raise(Record->Finished, Count);
}

bool StreamTracker::hasFinished(const Snapshot &Work) {
  bool Done = all_of(
      Work, [](auto &Part) { return reached(*Part.first, Part.second); });
  WantsMarkers = !Done;
  return Done;
}

void StreamTracker::beforeDestroying(CUstream Stream) {
  Snapshot Unfinished = snapshot(Stream);
  if (!Unfinished.empty() && !CurrentStream(Stream).isCapturing()) {
    RelaxedCapture Relaxed;
    for (const auto &[Record, Count] : Unfinished)
      mark(*Record, Stream);
  }
  // The handle may come back as another stream.
  std::lock_guard Lock(Mutex);
  for (const std::shared_ptr<StreamRecord> &R : Records)
    if (R->Stream == Stream)
      R->Stream = nullptr;
}

bool StreamTracker::isIdle(CUstream Current) {
  if (Snapshot Work = Current ? snapshot(Current) : Snapshot(); !Work.empty()) {
    if (driver().StreamQuery(Current) != CUDA_SUCCESS)
      return false;
    markFinished(Work);
  }
  std::lock_guard Lock(Mutex);
  bool Idle = all_of(Records, [](auto &R) { return reached(*R, R->Begun); });
  WantsMarkers = !Idle && Records.size() > 1;
  return Idle;
}

} // namespace jitspec
