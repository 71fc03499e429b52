// Lets one block do the work of several.

#ifndef JITSPEC_PLUGIN_MERGEBLOCKS_H
#define JITSPEC_PLUGIN_MERGEBLOCKS_H

#include "Recipes.h"

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// The result must be launched with How.shrink(Grid). The grid must have been
/// applied as a fact.
llvm::Error mergeBlocks(llvm::Function &Kernel, BlockMerge How, Extent Grid);

/// Once the merged kernel is simplified, starts the first loads of all its
/// blocks together.
bool overlapMergedLoads(llvm::Function &Kernel);

} // namespace jitspec

#endif
