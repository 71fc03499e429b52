// Turns a command line with -fjit-specialize into one that clang's driver
// accepts and that gives the jobs which Jobs.h expects.

#ifndef JITSPEC_WRAPPER_ARGUMENTS_H
#define JITSPEC_WRAPPER_ARGUMENTS_H

#include "BuildOptions.h"
#include "Installation.h"
#include "PtxChoice.h"
#include "llvm/ADT/ArrayRef.h"

namespace jitspec {

enum class FlagState : uint8_t { Absent, Off, On };

/// Removes -f[no-]jit-specialize from \p Args, which lack the program's name,
/// and says what the last one asked for.
FlagState takeFlag(std::vector<const char *> &Args);

/// The options, completed by what clang's command line says.
struct BuildPlan : BuildOptions {
  std::vector<std::string> ClangArgs;
  PtxChoice Ptx;
  std::string CudaRoot;    ///< Empty if no CUDA is compiled.
  std::string CudaInclude; ///< Empty if there is no toolkit.
  CudaVersion Cuda;
  std::string ArchList; ///< For __CUDA_ARCH_LIST__; empty if only clang knows.

  ArchUse useOf(Arch A) const {
    auto Found = Archs.find(A);
    return Found != Archs.end() ? Found->second
                                : ArchUse{.Sass = {A}, .NvccHasPtx = true};
  }
};

llvm::Expected<BuildPlan> planBuild(llvm::ArrayRef<const char *> Args,
                                    const BuildOptions &Options,
                                    const Installation &Install);

} // namespace jitspec

#endif
