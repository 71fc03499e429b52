// Clang has no C++ library of its own, and borrows that of a GCC.

#ifndef JITSPEC_COMPILER_HOSTCOMPILER_H
#define JITSPEC_COMPILER_HOSTCOMPILER_H

#include <string>
#include <vector>

namespace jitspec {

/// The g++ on $PATH, which nvcc would use, for an install with its own clang.
/// Otherwise nothing: a system's clang knows where its GCC is.
std::string defaultHostCompiler();

/// The options with which clang uses the C and C++ libraries of the GCC at
/// \p Path, as far as that tells where they are.
std::vector<std::string> libraryOptionsOf(const std::string &Path);

} // namespace jitspec

#endif
