// To LLVM, assigning a float4 is a memcpy. Its back end moves that 8 bytes at a
// time, with each load behind the store before it, and the temporary of a swap
// stays on the stack. nvcc makes one load and one store.

#ifndef JITSPEC_PLUGIN_STRUCTCOPIES_H
#define JITSPEC_PLUGIN_STRUCTCOPIES_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace jitspec {

/// Has the pipelines of \p Builder copy small structs in device code as
/// vectors, if the program was built with -jitspec-widen-copies.
void widenStructCopies(llvm::PassBuilder &Builder);

/// Whether a copy may fault if a struct is misaligned, as it does with nvcc.
bool trustsAlignmentOfStructs();

} // namespace jitspec

#endif
