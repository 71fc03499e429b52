// The LLVM half of a request: from a bitcode image to PTX.

#ifndef JITSPEC_COMPILER_LOWERING_H
#define JITSPEC_COMPILER_LOWERING_H

#include "Compiler.h"

namespace jitspec {

struct Lowered {
  std::string IR, PTX;
  std::vector<std::string> Libraries; ///< To be linked with the PTX.
  LaunchRule Rule;
};

/// For Unit::Body, whose body must be finished, this builds a kernel that does
/// nothing but call it.
llvm::Expected<Lowered> lower(const BitcodeImage &Image,
                              const CompileRequest &Request, Stage Last);

/// Whether the program was built with -fgpu-flush-denormals-to-zero.
llvm::Expected<bool> flushesDenormals(const BitcodeImage &Image);

} // namespace jitspec

#endif
