// Finds the clang that compiles bodies which are given as source.

#ifndef JITSPEC_SUPPORT_FINDCLANG_H
#define JITSPEC_SUPPORT_FINDCLANG_H

#include "llvm/Support/Error.h"
#include <string>

namespace jitspec {

/// The program that \p Setting names, or if that is empty jitspec's own clang,
/// or the one on $PATH. Empty if there is none, or the setting is "none".
llvm::Expected<std::string> findClang(llvm::StringRef Setting);

/// The path of the program \p Name, or nothing if it cannot be run.
std::string findProgram(llvm::StringRef Name);

} // namespace jitspec

#endif
