// A call costs a kernel registers and stack, as the two sides cannot share
// them. LLVM leaves even the only call of a function if that is large, where
// nvcc inlines it.

#ifndef JITSPEC_PLUGIN_SOLECALLS_H
#define JITSPEC_PLUGIN_SOLECALLS_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace jitspec {

/// Has the pipelines of \p Builder inline the local device functions that are
/// called once, whatever their size.
void inlineSoleCalls(llvm::PassBuilder &Builder);

} // namespace jitspec

#endif
