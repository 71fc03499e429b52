// What the name of a recipe means.

#ifndef JITSPEC_COMPILER_RECIPE_H
#define JITSPEC_COMPILER_RECIPE_H

#include "llvm/Support/Error.h"

namespace jitspec {

struct Recipe {
  bool Late = false;
  bool Unroll = false;
  bool Bounds = false;

  /// A name is words joined by '+'. An error lists the valid ones.
  static llvm::Expected<Recipe> parse(llvm::StringRef Name);
};

} // namespace jitspec

#endif
