#include "Brake.h"
#include <thread>

using namespace llvm;

namespace jitspec {

// Times are in microseconds.
static constexpr double ShortestLead = 4'000, LongestLead = 16'000;
static constexpr double LongestWait = 1'000'000, TimeBetweenPolls = 500;
static constexpr uint64_t ShortestStride = 2;

bool Brake::mark(StreamRecord &Record, CUstream Stream) {
  const Driver &D = driver();
  Marked = nullptr;
  if ((!Marker && D.EventCreate(&Marker, CU_EVENT_DISABLE_TIMING)) ||
      D.EventRecord(Marker, Stream))
    return false;
  Marked = Record.shared_from_this();
  MarkedCount = Record.Queued;
  return true;
}

bool Brake::isMarkerReached() const {
  return driver().EventQuery(Marker) != CUDA_ERROR_NOT_READY;
}

/// Polls, as blocking would be for ever if the work did wait for the host.
Need Brake::await(function_ref<Need()> Poll) {
  double Start = Now(), Present = Start;
  Need Wanted = Poll();
  bool Waited = false;
  for (double Polled = Start; Wanted >= Need::Time && !TimedOut;
       Present = Now()) {
    if (isMarkerReached()) {
      StreamTracker::markFinished({{Marked, MarkedCount}});
      if (Waited && MarkedCount > Reached)
        LaunchTime =
            (Present - std::max(ReachedAt, Start - LongestLead)) /
            static_cast<double>(std::min(MarkedCount - Reached, Stride));
      ReachedAt = Present;
      Reached = MarkedCount;
      break;
    }
    Waited = true;
    TimedOut = Present - Start > LongestWait;
    if (Present - Polled > TimeBetweenPolls) {
      std::this_thread::yield();
      Polled = Present;
      Wanted = Poll();
    }
  }
  if (Waited) {
    Held += Present - Start;
    HasHeld = true;
  }
  return Wanted;
}

void Brake::hold(StreamRecord &Record, CUstream Stream,
                 function_ref<Need()> Poll) {
  std::unique_lock Lock(Mutex, std::try_to_lock);
  // The work of other streams may be what the host should be queuing now.
  if (!Lock || !Streams.isOnlyBusyOne(Record) ||
      (TimedOut && !isMarkerReached()))
    return skip(Record);
  TimedOut = false;
  if (Marked.get() == &Record && MarkedCount > Record.Finished) {
    double Before = ReachedAt;
    Need Wanted = await(Poll);
    if (double Lap = ReachedAt - Before; Lap > 0 && Lap < ShortestLead)
      Stride *= 2;
    else if (Lap > LongestLead && Before > 0)
      Stride = std::max(Stride / 2, ShortestStride);
    if (Wanted == Need::Idle && !TimedOut && mark(Record, Stream)) {
      await([] { return Need::Time; });
      if (!TimedOut) {
        Poll();
        Marked = nullptr;
        return;
      }
    }
  }
  if (!TimedOut)
    mark(Record, Stream);
  Record.BrakeAt = Record.Queued + Stride;
  Braked = Record.shared_from_this();
}

double Brake::delay() {
  std::unique_lock Lock(Mutex, std::try_to_lock);
  if (!Lock || !Braked)
    return 0;
  HasHeld = false;
  // The work may have grown, so the GPU is given twice the time.
  double Dry = ReachedAt + LongestLead +
               2 * LaunchTime * static_cast<double>(Braked->Queued - Reached);
  return std::clamp(Now() - Dry, 0.0, std::exchange(Held, 0));
}

} // namespace jitspec
