// Optimizes an isolated kernel under facts, as a recipe says.

#ifndef JITSPEC_COMPILER_SPECIALIZE_H
#define JITSPEC_COMPILER_SPECIALIZE_H

#include "Request.h"

namespace jitspec {

class DeviceTarget;

llvm::Expected<LaunchRule> specialize(DeviceTarget &Target,
                                      const KernelInfo &Kernel,
                                      const CompileRequest &Request,
                                      const CodegenFlags &Flags);

} // namespace jitspec

#endif
