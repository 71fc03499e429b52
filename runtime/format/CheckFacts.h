// Facts come from the runtime, from stored profiles, from saved kernels and
// from the command line. One that does not fit the kernel is an error, never
// something to skip.

#ifndef JITSPEC_FORMAT_CHECKFACTS_H
#define JITSPEC_FORMAT_CHECKFACTS_H

#include "Facts.h"

namespace jitspec {

/// Whether \p F could hold for some launch of \p Kernel. Guards and passes rely
/// on it. \p Variables must include those that the kernel uses.
llvm::Error checkFacts(const Facts &F, const KernelInfo &Kernel,
                       llvm::ArrayRef<VariableInfo> Variables);

/// Whether the contents of \p C can be a fact beside \p F. Behind a pointer,
/// the kernel must be unable to write them.
bool canAssume(const Cell &C, const KernelInfo &Kernel, const Facts &F);

} // namespace jitspec

#endif
