// A run of the wrapper that links: a whole link, or the device link alone.

#ifndef JITSPEC_WRAPPER_LINKJOB_H
#define JITSPEC_WRAPPER_LINKJOB_H

#include "WrapperArgs.h"

namespace jitspec {

/// \p Linker is the host linker's path or name. Returns its exit status.
llvm::Expected<int> runLink(const WrapperArgs &Args, llvm::StringRef Linker);

} // namespace jitspec

#endif
