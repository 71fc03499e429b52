// The fact that a kernel's pointers lie in different allocations.

#ifndef JITSPEC_PLUGIN_DISTINCT_H
#define JITSPEC_PLUGIN_DISTINCT_H

#include "Manifest.h"

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// Fills in the written and read pointers of a flattened kernel whose fields
/// are listed, if the fact is sound and useful for it.
void findDistinctPointers(const llvm::Function &Kernel, KernelInfo &Info);

/// Marks the accesses that can be traced to one of those pointers.
bool applyDistinct(llvm::Function &Kernel, const KernelInfo &Info);

} // namespace jitspec

#endif
