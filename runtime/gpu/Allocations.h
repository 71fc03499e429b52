// The guard of Facts::Distinct. It asks the driver, since we do not see every
// allocation.

#ifndef JITSPEC_GPU_ALLOCATIONS_H
#define JITSPEC_GPU_ALLOCATIONS_H

#include "Launch.h"

namespace jitspec {

enum class Proof : uint8_t {
  /// Also rules out memory that may be mapped twice, and a pointer to the
  /// end of an allocation.
  Full,
  /// Takes each pointer to be inside its allocation, and each allocation to be
  /// memory of its own. For a caller that has promised so.
  AllocationsDiffer,
};

/// The first pointer for which Facts::Distinct cannot be shown.
struct SharedPointer {
  uint32_t Param;
  bool OwnerUnknown; ///< Otherwise it shares the allocation of a written one.
};

std::optional<SharedPointer> findSharedPointer(void *const *Arguments,
                                               const KernelInfo &Kernel,
                                               Proof Wanted);

/// False also where that cannot be proven.
inline bool hasDistinctPointers(const Launch &L, const KernelInfo &Kernel) {
  return !L.InGraph && Kernel.Touched.allowsDistinct() &&
         !findSharedPointer(L.Args, Kernel, Proof::Full);
}

} // namespace jitspec

#endif
