// -arch, -code and -gencode. nvcc compiles a file for virtual archs, which set
// __CUDA_ARCH__, and assembles the PTX of each for some real ones. Here the
// bitcode takes the place of that PTX.

#ifndef JITSPEC_WRAPPER_NVCC_ARCHS_H
#define JITSPEC_WRAPPER_NVCC_ARCHS_H

#include "BuildOptions.h"
#include "NvccLine.h"

namespace jitspec {

/// The plain archs of the toolkit that \p Line uses.
std::vector<Arch> allArchs(const NvccLine &Line);

/// The archs that \p Line asks for with nvcc's options.
llvm::Expected<std::map<Arch, ArchUse>> chooseArchs(const NvccLine &Line);

} // namespace jitspec

#endif
