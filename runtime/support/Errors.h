// The error policy: libraries return llvm::Error and never print or exit. Each
// program has one reporter, and the runtime warns once per cause.

#ifndef JITSPEC_SUPPORT_ERRORS_H
#define JITSPEC_SUPPORT_ERRORS_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace jitspec {

inline llvm::Error makeError(const llvm::Twine &Message) {
  return llvm::createStringError(Message);
}

/// Puts "Context: " in front of the message of a failure.
inline llvm::Error withContext(const llvm::Twine &Context, llvm::Error E) {
  if (!E)
    return E;
  return makeError(Context + ": " + llvm::toString(std::move(E)));
}

} // namespace jitspec

#endif
