// Runs the toolkit's NVRTC, which is loaded on demand.

#ifndef JITSPEC_COMPILER_NVRTCLIBRARY_H
#define JITSPEC_COMPILER_NVRTCLIBRARY_H

#include "Toolkit.h"
#include <vector>

namespace jitspec {

struct NvrtcFile {
  std::string Name, Text;
};

struct NvrtcJob {
  NvrtcFile Source;
  std::vector<NvrtcFile> Headers;
  /// The toolkit's headers are on the path already.
  std::vector<std::string> Options;
  std::vector<std::string> NameExpressions;
};

struct NvrtcOutput {
  std::string PTX, Cubin;           ///< Whichever the options ask for.
  std::vector<std::string> Symbols; ///< One for each name expression.
  std::string Version;
};

/// An error carries the compiler's log.
llvm::Expected<NvrtcOutput> runNvrtc(const NvrtcJob &Job, const Toolkit &Kit);

} // namespace jitspec

#endif
