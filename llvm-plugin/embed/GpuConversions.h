// C++ leaves open what a float becomes in an integer type that cannot hold it,
// and LLVM drops the code that uses such a value. With nvcc it saturates to 32
// or 64 bits, as the GPU's instruction does, and then wraps to a char or short.

#ifndef JITSPEC_PLUGIN_GPUCONVERSIONS_H
#define JITSPEC_PLUGIN_GPUCONVERSIONS_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// With -jitspec-gpu-conversions, makes those conversions as nvcc does. They
/// are the ones that clang emits for -fno-strict-float-cast-overflow, which
/// keeps it from folding them first.
void useGpuConversions(llvm::Module &M);

} // namespace jitspec

#endif
