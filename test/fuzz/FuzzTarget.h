#ifndef JITSPEC_TEST_FUZZTARGET_H
#define JITSPEC_TEST_FUZZTARGET_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace jitspec {

struct FuzzTarget {
  llvm::StringRef Name;
  /// Reads the bytes, uses the result and writes it again. Nothing if refused.
  std::optional<std::string> (*Rewrite)(llvm::StringRef);
  std::vector<std::string> Seeds;
};

std::vector<FuzzTarget> fuzzTargets();

} // namespace jitspec

#endif
