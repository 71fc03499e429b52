#include "StreamTracker.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace jitspec {

/// A stream that gets only a little work, at start-up say, may never be named
/// again. Marking its first calls keeps it from looking busy for ever.
static constexpr uint64_t AlwaysMarked = 4;
/// Until something is to be loaded, only a program's first streams get that
/// care, or a marker when they are destroyed.
static constexpr uint64_t TendedStreams = 32, MarkedWhenDestroyed = 1024;
static constexpr int64_t MarkersOnRequest = 256;

uint64_t threadSerial() {
  static std::atomic<uint64_t> Last;
  static thread_local const uint64_t Mine = ++Last;
  return Mine;
}

void StreamRecord::finish(uint64_t Count) {
  uint64_t Seen = Finished;
  while (Seen < Count && !Finished.compare_exchange_weak(Seen, Count))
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
    R.finish(Marked);
  return R.Finished >= Count;
}

void StreamTracker::noteQueued(StreamRecord &Record, CurrentStream &Stream,
                               uint64_t Number) {
  bool WasIdle = Record.Finished.load(std::memory_order_relaxed) == Number - 1;
  // A stream that is only ever captured stays at its first call.
  bool Tended = Number == 1 || Record.Number < TendedStreams ||
                Asked.load(std::memory_order_relaxed);
  bool Marks = (Number <= AlwaysMarked && Record.Number < TendedStreams) ||
               MarkersWanted.load(std::memory_order_relaxed) > 0;
  if (((WasIdle && Tended) || Marks) && Stream.isCapturing()) {
    Record.Begun = Number - 1;
    return;
  }
  Record.Queued.store(Number, std::memory_order_release);
  if (Marks) {
    RelaxedCapture Relaxed;
    mark(Record, Stream.Handle);
    --MarkersWanted;
    ++MarkersMade;
  }
}

void StreamTracker::purge() {
  RelaxedCapture Relaxed;
  erase_if(Records, [&](const std::shared_ptr<StreamRecord> &R) {
    if (R.use_count() > 1)
      return false;
    if (!reached(*R, R->Begun)) {
      if (R->Stream || R->Marked == R->Queued)
        return false;
      // Only a wait for the whole device can tell that this work has ended.
      if (!Untraceable)
        Untraceable = R;
      Untraceable->Begun = ++Untraceable->Queued;
      if (Untraceable == R)
        return false;
    }
    forgetName(*R);
    if (R->Marker)
      driver().EventDestroy(R->Marker);
    return true;
  });
  PurgeAt = Records.size() * 2 + 16;
}

void StreamTracker::forgetName(StreamRecord &Record) {
  auto Found = Named.find(Record.Stream.load());
  if (Found == Named.end())
    return;
  erase(Found->second, &Record);
  if (Found->second.empty())
    Named.erase(Found);
}

std::shared_ptr<StreamRecord> StreamTracker::add(CUstream Stream) {
  std::lock_guard Lock(Mutex);
  if (Records.size() >= PurgeAt)
    purge();
  auto Record = std::make_shared<StreamRecord>(Stream, Added++);
  SmallVector<StreamRecord *, 1> &Others = Named[Stream];
  if (Stream != CU_STREAM_PER_THREAD)
    for (StreamRecord *Other : Others)
      Other->Shared = Record->Shared = true;
  Others.push_back(Record.get());
  return Records.emplace_back(std::move(Record));
}

StreamTracker::Snapshot StreamTracker::snapshot(CUstream Stream) {
  std::lock_guard Lock(Mutex);
  Snapshot Result;
  auto Add = [&](StreamRecord &R) {
    if (uint64_t Queued = R.Queued; Queued > R.Finished)
      Result.emplace_back(R.shared_from_this(), Queued);
  };
  if (!Stream)
    for_each(make_pointee_range(Records), Add);
  else if (auto Found = Named.find(Stream); Found != Named.end())
    for (StreamRecord *R : Found->second)
      if (Stream != CU_STREAM_PER_THREAD || R->Thread == threadSerial())
        Add(*R);
  return Result;
}

void StreamTracker::markFinished(const Snapshot &Work) {
  for (const auto &[Record, Count] : Work)
    Record->finish(Count);
}

bool StreamTracker::hasFinished(const Snapshot &Work) {
  bool Done = all_of(
      Work, [](auto &Part) { return reached(*Part.first, Part.second); });
  Asked = true;
  MarkersWanted = Done ? 0 : MarkersOnRequest;
  return Done;
}

void StreamTracker::beforeDestroying(CUstream Stream) {
  Snapshot Unfinished = snapshot(Stream);
  if (!Unfinished.empty() &&
      (Asked || Unfinished[0].first->Number < MarkedWhenDestroyed) &&
      !CurrentStream(Stream).isCapturing()) {
    RelaxedCapture Relaxed;
    for (const auto &[Record, Count] : Unfinished)
      mark(*Record, Stream);
    ++MarkersMade;
  }
  // The handle may come back as another stream.
  std::lock_guard Lock(Mutex);
  if (auto Found = Named.find(Stream); Found != Named.end()) {
    for (StreamRecord *R : Found->second)
      R->Stream = nullptr;
    Named.erase(Found);
  }
}

bool StreamTracker::isIdle(CUstream Current) {
  Asked = true;
  if (Snapshot Work = Current ? snapshot(Current) : Snapshot(); !Work.empty()) {
    if (driver().StreamQuery(Current) != CUDA_SUCCESS)
      return false;
    markFinished(Work);
  }
  std::lock_guard Lock(Mutex);
  bool Idle = all_of(Records, [](auto &R) { return reached(*R, R->Begun); });
  // Only a launch asks for markers: a wait has just shown what it could.
  if (Idle || Current)
    MarkersWanted = Idle ? 0 : MarkersOnRequest;
  return Idle;
}

bool StreamTracker::isOnlyBusyOne(const StreamRecord &Record) {
  std::lock_guard Lock(Mutex);
  return all_of(Records, [&](auto &R) {
    return R.get() == &Record || reached(*R, R->Begun);
  });
}

} // namespace jitspec
