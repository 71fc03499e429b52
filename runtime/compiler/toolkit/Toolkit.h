// Finds the parts of the CUDA toolkit that the compiler uses.

#ifndef JITSPEC_COMPILER_TOOLKIT_H
#define JITSPEC_COMPILER_TOOLKIT_H

#include "llvm/Support/Error.h"
#include <string>

namespace jitspec {

/// Each path is empty if that part is not installed.
struct Toolkit {
  std::string Root;
  std::string Ptxas, Nvlink;
  std::string NvJitLink, Nvrtc; ///< Shared libraries.
  std::string DeviceRuntime;    ///< libcudadevrt.a.
  std::string Libdevice;
  std::string Include;

  /// Looks in \p Root and nowhere else, if given; it is an error if there is no
  /// assembler there. Otherwise takes the first with a working one of
  /// $CUDA_PATH, $CUDA_HOME, the toolkit that jitspec was built with,
  /// /usr/local/cuda and that of the ptxas on $PATH; or one with no parts. A
  /// package was built elsewhere, so there $PATH comes third.
  static llvm::Expected<Toolkit> find(llvm::StringRef Root = "");
};

} // namespace jitspec

#endif
