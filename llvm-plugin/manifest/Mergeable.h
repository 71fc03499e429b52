// Whether the work of a kernel can be dealt out to other blocks.

#ifndef JITSPEC_PLUGIN_MERGEABLE_H
#define JITSPEC_PLUGIN_MERGEABLE_H

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// Whether its blocks can be started in the opposite order. This and the next
/// two are for a kernel whose callees are inlined.
bool isReversible(llvm::Function &Kernel);

/// Whether one block can do the work of several, one after the other.
bool isMergeable(llvm::Function &Kernel);

/// Whether any thread may run in any block, given its own indices.
bool isSolitary(llvm::Function &Kernel);

} // namespace jitspec

#endif
