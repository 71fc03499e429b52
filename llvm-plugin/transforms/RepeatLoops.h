// Chooses how often the unroller repeats the body of each innermost loop.

#ifndef JITSPEC_PLUGIN_REPEATLOOPS_H
#define JITSPEC_PLUGIN_REPEATLOOPS_H

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// A loop gets fewer than \p Times copies if it is large. One forbids
/// unrolling.
bool repeatLoops(llvm::Function &Kernel, unsigned Times);

} // namespace jitspec

#endif
