// The fact that a kernel's pointers lie in different allocations.

#ifndef JITSPEC_PLUGIN_DISTINCT_H
#define JITSPEC_PLUGIN_DISTINCT_H

#include "Facts.h"

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// Marks the accesses that can be traced to a pointer of the footprint.
bool applyDistinct(llvm::Function &Kernel, const KernelInfo &Info,
                   const Facts &F);

} // namespace jitspec

#endif
