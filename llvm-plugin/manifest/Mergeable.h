// Whether one block of a kernel can do the work of several, one after the
// other.

#ifndef JITSPEC_PLUGIN_MERGEABLE_H
#define JITSPEC_PLUGIN_MERGEABLE_H

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// For a kernel whose callees are inlined.
bool isMergeable(llvm::Function &Kernel);

} // namespace jitspec

#endif
