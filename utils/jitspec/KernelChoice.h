// Finds the kernel that a person means, and the bitcode image that the runtime
// would compile it from.

#ifndef JITSPEC_UTILS_KERNELCHOICE_H
#define JITSPEC_UTILS_KERNELCHOICE_H

#include "ProgramFile.h"
#include "Request.h"

namespace jitspec {

struct KernelChoice {
  size_t Module;
  std::shared_ptr<BitcodeImage> Image;
  KernelInfo Kernel; ///< Empty for a unit that is not a kernel.
};

/// The kernel of \p Request may have its plain name.
llvm::Expected<KernelChoice> chooseKernel(const ProgramFile &Program,
                                          const CompileRequest &Request,
                                          std::optional<size_t> ModuleIndex);

} // namespace jitspec

#endif
