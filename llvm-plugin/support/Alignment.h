// Programs declare an array of bytes or floats, and use it as one of vectors.
// With nvcc, whether it is aligned for that is a matter of luck.

#ifndef JITSPEC_PLUGIN_ALIGNMENT_H
#define JITSPEC_PLUGIN_ALIGNMENT_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Aligns dynamic shared memory to 16 bytes, as nvcc does, and each variable
/// that is defined here for the accesses that are seen to reach it. Where that
/// cannot be done, as for a parameter, the access is made narrower.
void alignVariables(llvm::Module &M);

} // namespace jitspec

#endif
