// The generic kernel as it is loaded in one context, and what the program has
// asked of it, which its variants must follow.

#ifndef JITSPEC_GPU_PROTOTYPE_H
#define JITSPEC_GPU_PROTOTYPE_H

#include "Driver.h"
#include "Launch.h"
#include "Neighbours.h"
#include <atomic>

namespace jitspec {

struct Prototype {
  CUfunction Function = nullptr;
  int MaxThreads = 0, Multiprocessors = 0;
  int Registers = 0, SharedBytes = 0;
  const Neighbours *Beside = nullptr;
  bool MayWait = true;             ///< See KernelInfo.
  uint32_t DeclaredThreads = 0;    ///< See KernelInfo.
  std::atomic<uint32_t> Epoch = 1; ///< Counts changes to its attributes.
  std::atomic<CUfunc_cache> CacheConfig = CU_FUNC_CACHE_PREFER_NONE;

  /// Waits for every running kernel, unless \p Generic is loaded already.
  void load(CUfunction Generic, int SMs);
  /// Whether a launch has a geometry that the kernel can take.
  bool allows(const Launch &L) const {
    auto Within = [](uint32_t Size, uint32_t Limit) {
      return Size - 1 < Limit;
    };
    return Within(L.Block.X, 1024) && Within(L.Block.Y, 1024) &&
           Within(L.Block.Z, 64) && Within(L.Grid.X, INT32_MAX) &&
           Within(L.Grid.Y, 65535) && Within(L.Grid.Z, 65535) &&
           L.threads() <= uint64_t(MaxThreads) && L.SharedBytes <= INT32_MAX;
  }
  /// The program has the driver's handle, and can set attributes unseen.
  void expose() { Exposed = true; }
  /// Counts such a change in Epoch. Calls the driver only if there can be one.
  void notice() {
    if (Exposed.load(std::memory_order_relaxed))
      compareAttributes();
  }

  using AttributeSetter = llvm::function_ref<bool(CUfunction_attribute, int)>;
  /// Gives \p Other the same attributes, by \p Set or else through the driver.
  bool copyTo(CUfunction Other, AttributeSetter Set = nullptr) const;

private:
  void compareAttributes();

  std::atomic<bool> Exposed = false;
  std::atomic<size_t> AttributesHash = 0;
};

} // namespace jitspec

#endif
