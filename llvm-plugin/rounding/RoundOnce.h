// A compiler may fuse, reorder and fold floating-point arithmetic in more than
// one way, and what it knows decides which. So a variant would round otherwise
// than the SASS. Rounding once takes every such choice when the program is
// built, and leaves IR in which each operation has one result.

#ifndef JITSPEC_PLUGIN_ROUNDONCE_H
#define JITSPEC_PLUGIN_ROUNDONCE_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Takes the choices. It may run again when code has been added.
void roundOnce(llvm::Module &M);

/// Whether that was done. The back end must then fuse nothing.
bool roundsOnce(const llvm::Module &M);

/// Follows the optimizer. Keeps the back end and ptxas from folding what the
/// GPU computes otherwise.
void finishRounding(llvm::Module &M);

} // namespace jitspec

#endif
