// Puts the PTX of a body into the kernel's own, where ptxas can inline it.

#ifndef JITSPEC_COMPILER_JOINPTX_H
#define JITSPEC_COMPILER_JOINPTX_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace jitspec {

/// Nothing if a library is a cubin. The result may still fail to assemble where
/// linking would work, as when a library is for a newer arch than the kernel.
std::optional<std::string> joinPtx(llvm::StringRef Kernel,
                                   llvm::ArrayRef<std::string> Libraries);

} // namespace jitspec

#endif
