// An approximate instruction, such as those inside powf and __sinf, gives other
// bits on the GPU than LLVM or ptxas compute for a constant operand. These
// steps leave every one of them to the GPU.

#ifndef JITSPEC_PLUGIN_APPROXIMATIONS_H
#define JITSPEC_PLUGIN_APPROXIMATIONS_H

namespace llvm {
class Function;
class Instruction;
class Use;
class Value;
} // namespace llvm

namespace jitspec {

bool isApproximate(const llvm::Instruction &I);

/// Whether it is an exact division or square root of a float or double that is
/// no constant. ptxas calls a subroutine if that number is zero.
bool isSlowForZero(const llvm::Instruction &I);

/// Puts the instruction that the back end would choose in place of each
/// division or root that may be approximate. LLVM folds none of those.
void fixApproximations(llvm::Function &F);

/// After optimization, passes each operand that ptxas could fold through an
/// exclusive or with a zero that it cannot know.
void hideFromPtxas(llvm::Function &F);

/// Gives \p Operand the exclusive or of its bits and of the 32 in \p Zero.
void hideOperand(llvm::Use &Operand, llvm::Value *Zero);

} // namespace jitspec

#endif
