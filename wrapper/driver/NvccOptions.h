// A build file written for nvcc has nvcc's options in it. The common ones get
// their meaning here, and clang rejects the rest as unknown.

#ifndef JITSPEC_WRAPPER_NVCCOPTIONS_H
#define JITSPEC_WRAPPER_NVCCOPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/StringSaver.h"
#include <vector>

namespace jitspec {

/// Returns \p Args with clang's options in place of nvcc's.
llvm::Expected<std::vector<const char *>>
translateNvccOptions(llvm::ArrayRef<const char *> Args,
                     llvm::StringSaver &Saver);

} // namespace jitspec

#endif
