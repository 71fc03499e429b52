// Lists the scalars that a kernel reads from its parameters.

#ifndef JITSPEC_PLUGIN_FIELDS_H
#define JITSPEC_PLUGIN_FIELDS_H

#include "Manifest.h"

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// Fills in the parameters, fields and weights of a flattened kernel.
void describeFields(llvm::Function &Kernel, KernelInfo &Info);

} // namespace jitspec

#endif
