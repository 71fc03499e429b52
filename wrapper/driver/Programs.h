// Runs the programs that are not among clang's jobs.

#ifndef JITSPEC_WRAPPER_PROGRAMS_H
#define JITSPEC_WRAPPER_PROGRAMS_H

#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace jitspec {

/// The first word is a path, or a name on $PATH. \returns the exit status.
llvm::Expected<int> runProgram(const std::vector<std::string> &Command);

/// What \p Command prints, without blanks at its ends, if it succeeds.
std::optional<std::string> outputOf(const std::vector<std::string> &Command);

/// Prints \p Command as nvcc's -v does.
void showCommand(const std::vector<std::string> &Command);

} // namespace jitspec

#endif
