// One run of clang's driver library.

#ifndef JITSPEC_WRAPPER_BUILD_H
#define JITSPEC_WRAPPER_BUILD_H

#include "BuildOptions.h"
#include "Installation.h"
#include "llvm/ADT/ArrayRef.h"

namespace jitspec {

/// Does what stock clang does. \returns the exit status.
int buildAsStockClang(llvm::ArrayRef<const char *> Args);

/// Builds with -fjit-specialize. \p Args are clang's own options. Reports its
/// errors, and \returns the exit status.
int build(llvm::ArrayRef<std::string> Args, const BuildOptions &Options,
          const Installation &Install);

} // namespace jitspec

#endif
