// Bounds the bytes that a kernel touches through each of its pointers.

#ifndef JITSPEC_PLUGIN_ACCESSBOUNDS_H
#define JITSPEC_PLUGIN_ACCESSBOUNDS_H

#include "Manifest.h"

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// Adds the bounds to the footprint of \p Info, which also has the fields and
/// cells of the flattened \p Kernel.
void boundAccesses(llvm::Function &Kernel, KernelInfo &Info);

} // namespace jitspec

#endif
