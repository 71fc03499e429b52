// Kernels as people name them.

#ifndef JITSPEC_UTILS_KERNELNAMES_H
#define JITSPEC_UTILS_KERNELNAMES_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace jitspec {

/// The demangled name, or the symbol itself.
std::string plainName(llvm::StringRef Symbol);

/// Whether \p Name is the symbol, its signature, or its name with or without
/// template arguments and namespaces.
bool namesKernel(llvm::StringRef Name, llvm::StringRef Symbol);

} // namespace jitspec

#endif
