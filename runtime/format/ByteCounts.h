// Sizes as people type them, for options that must agree with the settings.

#ifndef JITSPEC_FORMAT_BYTECOUNTS_H
#define JITSPEC_FORMAT_BYTECOUNTS_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace jitspec {

/// See ByteCount in Settings.h.
std::optional<uint64_t> parseByteCount(llvm::StringRef Text);

} // namespace jitspec

#endif
