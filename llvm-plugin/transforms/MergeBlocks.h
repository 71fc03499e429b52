// Lets one block do the work of several.

#ifndef JITSPEC_PLUGIN_MERGEBLOCKS_H
#define JITSPEC_PLUGIN_MERGEBLOCKS_H

#include "Facts.h"
#include "LaunchRule.h"

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

enum class Merging : uint8_t {
  Plain,
  Rolled, ///< Keeps the code small, for the slow branch of a guard.
  Wide,   ///< Gives a thread neighbouring work, if the kernel allows that.
};

/// Has each block do the work of \p Factor along one axis of the grid. \p F
/// must have been applied. Unless \p Jam is 0, it numbers that axis from 1, and
/// the blocks run in lockstep if they can. Returns how to launch the result.
llvm::Expected<LaunchRule> mergeBlocks(llvm::Function &Kernel, uint32_t Factor,
                                       const Facts &F, Merging How,
                                       unsigned Jam = 0);

/// Once the merged kernel is simplified, starts the first loads of all its
/// blocks together.
bool overlapMergedLoads(llvm::Function &Kernel);

} // namespace jitspec

#endif
