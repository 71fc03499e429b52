// A kernel that stays resident until others have ended leaves them only a part
// of each multiprocessor. The program has seen to it that its own kernels fit
// there, but a variant with larger blocks might never start.

#ifndef JITSPEC_GPU_NEIGHBOURS_H
#define JITSPEC_GPU_NEIGHBOURS_H

#include "Launch.h"
#include <atomic>

namespace jitspec {

/// What may run beside a launch in one context. Nothing is ever taken back, as
/// a launch may still be queued when a later one starts.
class Neighbours {
public:
  /// A kernel that may spin has been loaded, or one that is not known.
  void noteSpinner() {
    if (!HasSpinner.load(std::memory_order_relaxed))
      HasSpinner = true;
  }
  static void noteStream(CUstream Stream) {
    if (Stream != CU_STREAM_LEGACY)
      HasStreams = true;
  }

  /// A stream has been given something to wait for that is no kernel.
  void noteHostWork() { HasHostWork = true; }

  bool mayWaitForHost() const { return HasSpinner || HasHostWork; }
  bool maySpinBeside(const Launch &L) const {
    return HasSpinner &&
           (HasStreams || L.InGraph || L.Stream != CU_STREAM_LEGACY);
  }

private:
  std::atomic<bool> HasSpinner = false, HasHostWork = false;
  /// In any context, as a launch that takes a shortcut is seen in none.
  static inline std::atomic<bool> HasStreams = false;
};

} // namespace jitspec

#endif
