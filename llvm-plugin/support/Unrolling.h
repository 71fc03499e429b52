// LLVM unrolls two kinds of loop less than nvcc does, and both cost much. One
// indexes a local array, which then stays on the stack. The other is so short
// that it waits for its loads, unless many of them are in flight.

#ifndef JITSPEC_PLUGIN_UNROLLING_H
#define JITSPEC_PLUGIN_UNROLLING_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace jitspec {

/// Has the pipelines of \p Builder unroll such loops in device code, if the
/// program was built with -jitspec-unroll-more.
void unrollMoreLoops(llvm::PassBuilder &Builder);

} // namespace jitspec

#endif
