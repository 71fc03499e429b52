// The generic kernel as it is loaded in one context, and what the program has
// asked of it, which its variants must follow.

#ifndef JITSPEC_LAUNCH_PROTOTYPE_H
#define JITSPEC_LAUNCH_PROTOTYPE_H

#include "Driver.h"
#include "Launch.h"
#include <atomic>

namespace jitspec {

struct Prototype {
  CUfunction Function = nullptr;
  int MaxThreads = 0, Multiprocessors = 0;
  bool MayWait = true;             ///< See KernelInfo.
  std::atomic<uint32_t> Epoch = 1; ///< Counts changes to its attributes.
  std::atomic<CUfunc_cache> CacheConfig = CU_FUNC_CACHE_PREFER_NONE;
  /// The bits of the attributes that cudaFuncSetAttribute has set. They win
  /// over those of cudaKernelSetAttributeForDevice, whichever came first.
  std::atomic<uint64_t> SetOnFunction = 0;

  static uint64_t bitOf(cudaFuncAttribute Name) {
    return uint64_t(1) << (Name & 63);
  }

  /// Loads the kernel that cudart knows as \p Handle.
  bool load(const Cudart &Runtime, const void *Handle, int SMs);
  /// Whether a launch has a geometry that the kernel can take.
  bool allows(const Launch &L) const;
  /// Gives \p Other the same attributes.
  bool copyTo(CUfunction Other) const;
};

} // namespace jitspec

#endif
