// Decides which products are fused into their sums.

#ifndef JITSPEC_PLUGIN_FUSION_H
#define JITSPEC_PLUGIN_FUSION_H

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace jitspec {

/// Writes llvm.fma where the flags allow it. \p InAssembly allows the same for
/// the assembly in which CUDA's headers add and multiply halves. Any other sum
/// or product in assembly gets a rounding mode, so that ptxas leaves it alone.
void fuse(llvm::Function &F, bool InAssembly);

bool isFusableAssembly(const llvm::Instruction &I);

} // namespace jitspec

#endif
