// A link that we do not do has no wrappers. So a CUDA file's host code takes
// its own way to the runtime with it: see runtime/launch/abi/Thunks.cpp.

#ifndef JITSPEC_PLUGIN_THUNKS_H
#define JITSPEC_PLUGIN_THUNKS_H

#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Sends the hooked calls of a host module to the thunks of -jitspec-thunks,
/// which load -jitspec-runtime.
llvm::Error addThunks(llvm::Module &M);

} // namespace jitspec

#endif
