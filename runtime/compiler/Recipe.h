// What the name of a recipe means.

#ifndef JITSPEC_COMPILER_RECIPE_H
#define JITSPEC_COMPILER_RECIPE_H

#include "llvm/Support/Error.h"

namespace jitspec {

struct Recipe {
  bool Late = false;    ///< Optimize once before the facts are applied.
  bool Unroll = false;  ///< Unroll much longer loops.
  bool Partial = false; ///< Repeat the body of a loop that stays one.
  bool Shifts = false;  ///< Test divisors for powers of two.
  bool Bounds = false;  ///< Tell ptxas the block size.
  bool Roomy = false;   ///< And that one block may take every register.
  unsigned Tighten = 0; ///< Steps of occupancy to gain by capping registers.

  /// A name is words joined by '+'. An error lists the valid ones.
  static llvm::Expected<Recipe> parse(llvm::StringRef Name);
};

} // namespace jitspec

#endif
