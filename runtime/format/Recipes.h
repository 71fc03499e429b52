// A recipe is a way to apply facts. Here it is only a name: the compiler gives
// it meaning, and the adaptive policy lets several compete.

#ifndef JITSPEC_FORMAT_RECIPES_H
#define JITSPEC_FORMAT_RECIPES_H

#include "Facts.h"

namespace jitspec {

/// The recipes worth timing for these facts, the most promising first. Never
/// empty. The first is the one to use where nothing is timed.
std::vector<std::string> recipesFor(const KernelInfo &Kernel, const Facts &F);

/// A recipe with the word "mergeN" has each block do the work of N along one
/// axis of the grid, whose extent must be a fact.
struct BlockMerge {
  uint32_t Factor = 1;
  uint32_t Axis = 0; ///< 0 for x.

  /// The factor is 1 if the recipe or the facts do not allow for more.
  static BlockMerge of(llvm::StringRef Recipe, const Facts &F);
  /// The grid with which to launch the variant in place of \p Grid.
  Extent shrink(Extent Grid) const;
};

} // namespace jitspec

#endif
