// Turns a command line with -fjit-specialize into one that clang's driver
// accepts and that gives the jobs which Jobs.h expects.

#ifndef JITSPEC_WRAPPER_ARGUMENTS_H
#define JITSPEC_WRAPPER_ARGUMENTS_H

#include "Installation.h"
#include "PtxChoice.h"
#include "llvm/ADT/ArrayRef.h"

namespace jitspec {

enum class FlagState : uint8_t { Absent, Off, On };

/// Removes -f[no-]jit-specialize from \p Args, which lack the program's name,
/// and says what the last one asked for.
FlagState takeFlag(std::vector<const char *> &Args);

struct BuildPlan {
  std::vector<std::string> ClangArgs;
  /// What the linker wrapper needs to know and clang would not tell it.
  std::vector<std::string> WrapperArgs;
  PtxChoice Ptx;
  bool StopsAtFatbinary = false; ///< It takes the place of the object.
  std::string CudaRoot;          ///< Empty if no CUDA is compiled.
};

llvm::Expected<BuildPlan> planBuild(llvm::ArrayRef<const char *> Args,
                                    const Installation &Install);

} // namespace jitspec

#endif
