// LLVM sinks arithmetic towards its use, but leaves the loads that feed it. All
// that was loaded then waits in registers, where one result would do. Each sine
// of a double holds six coefficients in that way.

#ifndef JITSPEC_PLUGIN_EARLYRESULTS_H
#define JITSPEC_PLUGIN_EARLYRESULTS_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Moves such arithmetic up to its operands and holds it there, if that frees
/// many registers at one time. Only code generation may follow.
void computeResultsEarly(llvm::Module &M);

} // namespace jitspec

#endif
