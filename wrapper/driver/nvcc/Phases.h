// Runs a command line of nvcc. Its phase, such as -c or -lib, says where the
// build stops, and so which runs of clang and of other programs it takes.

#ifndef JITSPEC_WRAPPER_NVCC_PHASES_H
#define JITSPEC_WRAPPER_NVCC_PHASES_H

#include "Installation.h"
#include "NvccLine.h"

namespace jitspec {

/// \returns the exit status.
llvm::Expected<int> runPhases(const NvccLine &Line,
                              const Installation &Install);

} // namespace jitspec

#endif
