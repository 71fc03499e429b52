// How nvcc reads the value of an option. It separates the items of a list by
// commas, unless a backslash or double quotes protect them.

#ifndef JITSPEC_WRAPPER_NVCC_VALUES_H
#define JITSPEC_WRAPPER_NVCC_VALUES_H

#include "Options.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace jitspec {

using Words = std::vector<std::string>;

/// The values that \p Text gives to \p Option. An error does not name it.
llvm::Expected<Words> readValues(const NvccOption &Option,
                                 llvm::StringRef Text);

/// Splits a variable such as NVCC_APPEND_FLAGS at the blanks outside double
/// quotes. The quotes stay, as they do with nvcc.
Words splitAtBlanks(llvm::StringRef Text);

/// Splits \p Text as a shell would, and expands nothing.
Words splitAsShell(llvm::StringRef Text);

} // namespace jitspec

#endif
