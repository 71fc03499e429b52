// Where denormals are flushed, x * 1 is not x, and LLVM folds it all the same.
// Nor does it flush the operands of the intrinsics that it folds. So a flush is
// written out wherever a denormal could get through that way. Nearly all of
// them turn out to be needless, and go again after optimization.

#ifndef JITSPEC_PLUGIN_FLUSHING_H
#define JITSPEC_PLUGIN_FLUSHING_H

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

void markFlushes(llvm::Function &F);
/// Facts also make constants of data, as of a load that is multiplied by 0. So
/// code that is to meet them has every operand that could be folded flushed.
void markAllFlushes(llvm::Function &F);
void dropNeedlessFlushes(llvm::Function &F);

} // namespace jitspec

#endif
