// Which way the calling thread's last large launch went through its blocks. A
// launch that goes the other way begins with what that one left in the cache.
// Either way gives the same results.

#ifndef JITSPEC_GPU_SWEEP_H
#define JITSPEC_GPU_SWEEP_H

#include "Launch.h"

namespace jitspec {

class Sweep {
public:
  static void noteForward() { Backwards = false; }
  /// A launch that fits on the GPU at once mostly leaves the cache as it is.
  static void noteForward(const Launch &L) {
    if (L.blocks() * L.threads() >= Large)
      noteForward();
  }
  static bool wentBackwards() { return Backwards; }
  /// Returns whether the next launch is to go backwards.
  static bool turn() { return Backwards = !Backwards; }

private:
  static constexpr uint64_t Large = 1 << 18;

  [[gnu::tls_model("initial-exec")]] static inline thread_local bool Backwards;
};

} // namespace jitspec

#endif
