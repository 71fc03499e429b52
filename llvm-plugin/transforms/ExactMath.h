// For bitcode that was not rounded once: keeps floating point bit-identical
// under -ffp-contract=off.

#ifndef JITSPEC_PLUGIN_EXACTMATH_H
#define JITSPEC_PLUGIN_EXACTMATH_H

namespace llvm {

class Module;
} // namespace llvm

namespace jitspec {

/// Hides from later folding the operands that could change a result by becoming
/// constants. To be run on an optimized module, before any fact is applied.
void shieldApproximations(llvm::Module &M);

} // namespace jitspec

#endif
