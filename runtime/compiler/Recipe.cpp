#include "Recipe.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitspec {

Expected<Recipe> Recipe::parse(StringRef Name) {
  Recipe R;
  SmallVector<StringRef> Words;
  Name.split(Words, '+', -1, /*KeepEmpty=*/false);
  for (StringRef Word : Words) {
    if (Word.equals_insensitive("early"))
      R.Late = false;
    else if (Word.equals_insensitive("late"))
      R.Late = true;
    else if (Word.equals_insensitive("unroll"))
      R.Unroll = true;
    else if (Word.equals_insensitive("bounds"))
      R.Bounds = true;
    else
      return makeError(
          "unknown recipe '" + Word +
          "'; join any of early, late, unroll and bounds with '+'");
  }
  return R;
}

} // namespace jitspec
