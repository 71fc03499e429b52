// What a build is asked for that clang's command line cannot say.

#ifndef JITSPEC_WRAPPER_BUILDOPTIONS_H
#define JITSPEC_WRAPPER_BUILDOPTIONS_H

#include "CudaVersion.h"
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace jitspec {

/// What becomes of an arch that a file is compiled for, besides its bitcode.
struct ArchUse {
  std::set<Arch> Sass;
  bool NvccHasPtx = false;
  /// It only stands by for GPUs that an arch such as sm_90a does not serve. So
  /// it has no SASS, and the build goes on if the file does not compile for it.
  bool Spare = false;
};

struct BuildOptions {
  bool AsNvcc = false;
  std::map<Arch, ArchUse> Archs; ///< Besides those of --offload-arch.

  /// For the compile jobs of CUDA files.
  std::vector<std::string> CudaMacros, DeviceArgs, HostArgs;
  /// What the linker wrapper needs to know and clang would not tell it.
  std::vector<std::string> WrapperArgs;

  bool StopsAtFatbinary = false; ///< It takes the place of the object.
  bool Verbose = false, DryRun = false;
  unsigned Threads = 1; ///< 0 is one for each processor.
  std::optional<std::string> KeepDir;
};

} // namespace jitspec

#endif
