#include "PtxChoice.h"
#include "Errors.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace jitspec;

Error PtxChoice::add(StringRef Value, bool Include) {
  std::optional<Arch> Only;
  if (!Value.equals_insensitive("all"))
    if (Error E = Arch::parse(Value).moveInto(Only))
      return withContext(Include ? "--cuda-include-ptx"
                                 : "--no-cuda-include-ptx",
                         std::move(E));
  Rules.push_back({Only, Include});
  return Error::success();
}

bool PtxChoice::includes(Arch A, bool Default) const {
  for (const Rule &R : reverse(Rules))
    if (!R.Only || *R.Only == A)
      return R.Include;
  return Default;
}
