// __managed__ variables, which clang does not implement for CUDA.

#ifndef JITSPEC_PLUGIN_MANAGED_H
#define JITSPEC_PLUGIN_MANAGED_H

#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Works on a device module or a host module, before any optimization.
llvm::Error lowerManagedVariables(llvm::Module &M);

/// LLVM's registration code for RDC calls __cudaRegisterManagedVar with HIP's
/// arguments. This gives it cudart's.
void adaptManagedRegistration(llvm::Module &M);

} // namespace jitspec

#endif
