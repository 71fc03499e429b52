// __cluster_dims__, __block_size__ and __maxnreg__. Clang drops them, so the
// compatibility header makes annotations of them.

#ifndef JITSPEC_PLUGIN_KERNELATTRIBUTES_H
#define JITSPEC_PLUGIN_KERNELATTRIBUTES_H

#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// In a device module, gives each kernel the function attributes from which the
/// back end writes what its annotations ask for. Fails where nvcc does.
llvm::Error applyKernelAttributes(llvm::Module &M);

} // namespace jitspec

#endif
