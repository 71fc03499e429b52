#include "StaticNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace jitspec {

StaticNames nameStatics(ArrayRef<const LinkObject *> Objects) {
  StaticNames Names;
  StringMap<unsigned> Counts;
  for (const LinkObject *Object : Objects) {
    // Only bitcode can be renamed.
    if (any_of(Object->Codes,
               [](const DeviceCode &C) { return C.Bitcode.empty(); }))
      continue;
    for (StringRef Name : startingWith(EntryPrefix, Object->Host.Defined)) {
      Name.consume_front(EntryPrefix);
      StringRef Stem = Name.drop_back(Name.size() - Name.rfind('_') - 1);
      if ((Stem.ends_with("__intern__") || Stem.ends_with("__static__")) &&
          all_of(Name.drop_front(Stem.size()), isHexDigit))
        Names.try_emplace(Name.str(), Stem.str() + utostr(Counts[Stem]++));
    }
  }
  return Names;
}

} // namespace jitspec
