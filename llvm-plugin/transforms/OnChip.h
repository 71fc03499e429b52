// Moves a kernel's local arrays to shared memory.

#ifndef JITSPEC_PLUGIN_ONCHIP_H
#define JITSPEC_PLUGIN_ONCHIP_H

#include "Facts.h"

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// Moves those that fit, if \p F gives the block, all are only loaded from and
/// stored to, and no index could lead from one into another.
bool keepArraysOnChip(llvm::Function &Kernel, const Facts &F);

} // namespace jitspec

#endif
