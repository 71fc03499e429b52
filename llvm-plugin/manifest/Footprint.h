// Traces a kernel's accesses to the pointers that it is given. A footprint
// needs every write of the kernel to be accounted for, and no way for the
// kernel to learn of a write by another kernel or the host.

#ifndef JITSPEC_PLUGIN_FOOTPRINT_H
#define JITSPEC_PLUGIN_FOOTPRINT_H

#include "Manifest.h"

namespace llvm {
class Function;
class Instruction;
class Use;
class Value;
} // namespace llvm

namespace jitspec {

/// For a flattened kernel whose fields are listed in \p Info.
Footprint findFootprint(const llvm::Function &Kernel, const KernelInfo &Info);

/// The operands through which \p I touches memory, if it stays in its block.
llvm::SmallVector<const llvm::Use *, 2> addressesOf(const llvm::Instruction &I);

/// The index of the pointer field whose value \p Object is.
std::optional<uint32_t> pointerFieldOf(const llvm::Value *Object,
                                       const KernelInfo &Info);

} // namespace jitspec

#endif
