// LLVM turns a loop that clears one bit at a time into a count of bits, but
// only for targets that say they have such an instruction. NVPTX has, and does
// not.

#ifndef JITSPEC_PLUGIN_BITCOUNTS_H
#define JITSPEC_PLUGIN_BITCOUNTS_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace jitspec {

/// Has the pipelines of \p Builder do so in device code, as nvcc does.
void recognizeBitCounts(llvm::PassBuilder &Builder);

} // namespace jitspec

#endif
