// The driver's own messages, under the name that it was called by.

#ifndef JITSPEC_WRAPPER_MESSAGES_H
#define JITSPEC_WRAPPER_MESSAGES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/WithColor.h"

namespace jitspec {

inline llvm::StringRef ProgramName = "clang++";

inline void warn(const llvm::Twine &Text) {
  llvm::WithColor::warning(llvm::errs(), ProgramName) << Text << '\n';
}

/// \returns the exit status of a failure.
inline int report(llvm::Error E) {
  llvm::WithColor::error(llvm::errs(), ProgramName)
      << toString(std::move(E)) << '\n';
  return 1;
}

} // namespace jitspec

#endif
