// CUDA's atomicCAS orders nothing, and is atomic for one GPU. Clang makes it
// sequentially consistent for the whole system, for which NVPTX puts its
// dearest fence before it.

#ifndef JITSPEC_PLUGIN_RELAXEDSWAPS_H
#define JITSPEC_PLUGIN_RELAXEDSWAPS_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Marks those swaps, before inlining mixes them with the program's ordered
/// ones.
void markRelaxedSwaps(llvm::Module &M);

/// Relaxes the marked ones. It follows the optimizer, which could otherwise
/// move an access out of a lock that is made of them.
void relaxSwaps(llvm::Module &M);

} // namespace jitspec

#endif
