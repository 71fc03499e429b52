// Has one thread do the work of several at once, an instruction at a time.

#ifndef JITSPEC_PLUGIN_LOCKSTEP_H
#define JITSPEC_PLUGIN_LOCKSTEP_H

#include "llvm/IR/Intrinsics.h"

namespace jitspec {

/// Has the mergeable \p Kernel also do the work of the \p Copies - 1 values
/// that follow what \p Index reads. Returns false, and leaves its meaning as it
/// is, if the code or the shared memory would grow too much.
bool runInLockstep(llvm::Function &Kernel, llvm::Intrinsic::ID Index,
                   unsigned Copies);

} // namespace jitspec

#endif
