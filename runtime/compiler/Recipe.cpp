#include "Recipe.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitspec {

/// BlockMerge reads the word, since the launch needs it too.
static bool isMerge(StringRef Word) {
  constexpr unsigned MaxFactor = 64;
  unsigned Factor = 0;
  return Word.consume_front("merge") && to_integer(Word, Factor, 10) &&
         Factor >= 2 && Factor <= MaxFactor;
}

Expected<Recipe> Recipe::parse(StringRef Name) {
  Recipe R;
  std::string Lower = Name.lower();
  for (StringRef Word : split(Lower, '+')) {
    if (Word == "early" || Word == "late")
      R.Late = Word == "late";
    else if (Word == "unroll")
      R.Unroll = true;
    else if (Word == "partial")
      R.Partial = true;
    else if (Word == "shifts")
      R.Shifts = true;
    else if (Word == "bounds")
      R.Bounds = true;
    else if (Word == "roomy")
      R.Roomy = true;
    else if (Word == "tight")
      ++R.Tighten;
    else if (!Word.empty() && !isMerge(Word))
      return makeError(
          "unknown recipe '" + Word +
          "'; join any of early, late, unroll, partial, shifts, bounds, roomy, "
          "tight and merge2 to merge64 with '+'");
  }
  return R;
}

} // namespace jitspec
