// Lets one block do the work of several.

#ifndef JITSPEC_PLUGIN_MERGEBLOCKS_H
#define JITSPEC_PLUGIN_MERGEBLOCKS_H

#include "LaunchRule.h"

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// Has each block do the work of \p Factor along one axis of \p Grid, which
/// must have been applied as a fact. Returns how to launch the result.
/// \p Rolled keeps the code small, for the slow branch of a guard.
llvm::Expected<LaunchRule> mergeBlocks(llvm::Function &Kernel, uint32_t Factor,
                                       Extent Grid, bool Rolled = false);

/// Once the merged kernel is simplified, starts the first loads of all its
/// blocks together.
bool overlapMergedLoads(llvm::Function &Kernel);

} // namespace jitspec

#endif
