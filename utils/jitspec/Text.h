// Text for people. Names come from files that anyone may have made, so they are
// escaped on their way to a terminal.

#ifndef JITSPEC_UTILS_TEXT_H
#define JITSPEC_UTILS_TEXT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace jitspec {

/// Writes control characters and broken UTF-8 as \xNN.
std::string printable(llvm::StringRef Text);
/// As printable, but keeps line breaks and tabs.
std::string printableLines(llvm::StringRef Text);

/// "2026-01-31T12:00:00Z".
std::string formatTime(int64_t SecondsSince1970);

/// "a, b, c and 40 more".
std::string listSome(llvm::ArrayRef<std::string> Items);

/// "1.5 MiB".
std::string formatBytes(uint64_t Bytes);
/// "1 entry" or "2 entries".
std::string counted(uint64_t Count, llvm::StringRef One, llvm::StringRef Many);

} // namespace jitspec

#endif
