// Whether the work of a kernel can be dealt out to other blocks.

#ifndef JITSPEC_PLUGIN_MERGEABLE_H
#define JITSPEC_PLUGIN_MERGEABLE_H

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// Whether one block can do the work of several, one after the other. This and
/// the next are for a kernel whose callees are inlined.
bool isMergeable(llvm::Function &Kernel);

/// Whether any thread may run in any block, given its own indices.
bool isSolitary(llvm::Function &Kernel);

} // namespace jitspec

#endif
