// Formulas often repeat a call such as exp(-E / T). Once both are inlined, LLVM
// shares only their straight parts, and keeps the values that their branches
// need in registers from the one to the other.

#ifndef JITSPEC_PLUGIN_PUREMATH_H
#define JITSPEC_PLUGIN_PUREMATH_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Says that the functions of libdevice which take no pointer depend on their
/// arguments alone, so that equal calls become one before they are inlined.
void declarePureMath(llvm::Module &M);

} // namespace jitspec

#endif
