// The host code that a device link owes to nvcc's objects; see NvccObject.h.

#ifndef JITSPEC_WRAPPER_NVCCREGISTRATION_H
#define JITSPEC_WRAPPER_NVCCREGISTRATION_H

#include "LinkObject.h"

namespace llvm {
class CallBase;
class Function;
} // namespace llvm

namespace jitspec {

/// \p RegisterAll leads to \p Finish, the call that ends the registration. Has
/// nvcc's objects among \p Objects register before that call. Returns the
/// constructor to use: \p RegisterAll can run only after all of theirs.
llvm::Function *waitForNvccObjects(llvm::ArrayRef<const LinkObject *> Objects,
                                   llvm::Function &RegisterAll,
                                   llvm::CallBase &Finish);

} // namespace jitspec

#endif
