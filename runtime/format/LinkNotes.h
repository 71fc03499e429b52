// What the linker wrapper tells the runtime about a program or library.

#ifndef JITSPEC_FORMAT_LINKNOTES_H
#define JITSPEC_FORMAT_LINKNOTES_H

#include "llvm/ADT/StringRef.h"

namespace jitspec {

/// A static cudart holds the name of every call of the driver. This text, in
/// the read-only data beside it, says that no other code there looks one up.
constexpr llvm::StringLiteral OnlyCudartLooksUp =
    "__jitspec_only_cudart_looks_up_calls";

} // namespace jitspec

#endif
