// A program that queues everything has made all its launches before the first
// time is known, and never leaves the GPU idle for a load. But any launch may
// block. So while something is awaited, the brake keeps the host only some
// milliseconds ahead of the GPU, and lets the GPU run dry for a load.

#ifndef JITSPEC_GPU_BRAKE_H
#define JITSPEC_GPU_BRAKE_H

#include "StreamTracker.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace jitspec {

/// What some kernel is waiting for. The later implies more hurry.
enum class Need : uint8_t {
  Nothing,
  Later, ///< For something that is not worth holding the host.
  Time,  ///< For a timing or a compile.
  Idle,  ///< For a moment to load.
};

class Brake {
public:
  /// \p Now gives the time in microseconds.
  Brake(StreamTracker &Streams, double (*Now)()) : Streams(Streams), Now(Now) {}

  /// Whether hold() is worth calling before more work goes to \p Record.
  static bool isDue(const StreamRecord &Record) {
    uint64_t Queued = Record.Queued.load(std::memory_order_relaxed);
    return Queued >= Record.BrakeAt &&
           Queued >= Record.Finished.load(std::memory_order_relaxed) + Lead;
  }
  /// Instead of hold(), where that is not safe.
  static void skip(StreamRecord &Record) {
    Record.BrakeAt = Record.Queued + 16 * Lead;
  }

  /// The work on \p Stream must end by itself. \p Poll takes in what has
  /// arrived, and loads if it can.
  void hold(StreamRecord &Record, CUstream Stream,
            llvm::function_ref<Need()> Poll);

  /// The program is about to wait for the GPU. Returns by how much holding has
  /// delayed it, which it has if the GPU ran dry while the host was busy.
  double beforeWaiting() {
    return HasHeld.load(std::memory_order_relaxed) ? delay() : 0;
  }

private:
  /// A program that waits more often than this is left alone.
  static constexpr uint64_t Lead = 16;

  bool mark(StreamRecord &Record, CUstream Stream);
  bool isMarkerReached() const;
  Need await(llvm::function_ref<Need()> Poll);
  double delay();

  StreamTracker &Streams;
  double (*const Now)();
  std::mutex Mutex;
  CUevent Marker = nullptr;
  std::shared_ptr<StreamRecord> Marked, Braked;
  uint64_t MarkedCount = 0;
  uint64_t Stride = Lead; ///< Launches between two markers.
  bool TimedOut = false;  ///< The marker is not to be waited for again.
  std::atomic<bool> HasHeld = false;
  double Held = 0;       ///< Since the program last waited.
  double ReachedAt = 0;  ///< When the GPU last got to a marker,
  uint64_t Reached = 0;  ///< and after how many launches.
  double LaunchTime = 0; ///< On the GPU, between the last two markers.
};

} // namespace jitspec

#endif
