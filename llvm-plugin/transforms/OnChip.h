// Moves a kernel's local arrays to shared memory.

#ifndef JITSPEC_PLUGIN_ONCHIP_H
#define JITSPEC_PLUGIN_ONCHIP_H

#include "Facts.h"

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// Moves those that are only loaded from and stored to, and that fit. \p Block
/// must be known.
bool keepArraysOnChip(llvm::Function &Kernel, const Extent &Block);

} // namespace jitspec

#endif
