// C++ leaves open what a float becomes in an integer type that cannot hold it.
// For a char or a short, nvcc converts to 32 bits and lets the result wrap,
// where LLVM's code would saturate.

#ifndef JITSPEC_PLUGIN_NARROWCONVERSIONS_H
#define JITSPEC_PLUGIN_NARROWCONVERSIONS_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// With -jitspec-wrap-conversions, makes those conversions as nvcc does.
void wrapNarrowConversions(llvm::Module &M);

} // namespace jitspec

#endif
