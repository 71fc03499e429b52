// A call costs a kernel registers and stack, as the two sides cannot share
// them. LLVM leaves even the only call of a function if that is large, where
// nvcc inlines it.

#ifndef JITSPEC_PLUGIN_SOLECALLS_H
#define JITSPEC_PLUGIN_SOLECALLS_H

namespace llvm {
class Function;
class PassBuilder;
} // namespace llvm

namespace jitspec {

/// Has every call of \p F inlined, unless that would change whether it flushes
/// denormals, as files of one program may differ in that. Returns whether it
/// has.
bool forceInline(llvm::Function &F);

/// Has the pipelines of \p Builder inline the local device functions that are
/// called once, whatever their size.
void inlineSoleCalls(llvm::PassBuilder &Builder);

} // namespace jitspec

#endif
