// Clang's headers read a surface by assembly that claims to touch no memory, so
// the optimizer may use an old value after a write.

#ifndef JITSPEC_PLUGIN_SURFACEREADS_H
#define JITSPEC_PLUGIN_SURFACEREADS_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Makes each such read volatile, as it is in nvcc.
void orderSurfaceReads(llvm::Module &M);

} // namespace jitspec

#endif
