// Bitcode + facts -> optimized IR -> PTX -> cubin. Needs no GPU. The worker and
// `jitspec compile` both come through here.

#ifndef JITSPEC_COMPILER_COMPILER_H
#define JITSPEC_COMPILER_COMPILER_H

#include "Request.h"
#include "Settings.h"

namespace jitspec {

enum class Stage : uint8_t { IR, PTX, Cubin };

struct Compilation {
  std::string IR; ///< Text, as handed to the NVPTX back end.
  std::string PTX;
  std::string Cubin;     ///< Empty if the PTX is left to the driver.
  std::string Assembler; ///< Its name and version.
  std::string Body;      ///< All that Unit::Body yields: a Body, as JSON.
  /// Where JITSPEC_KEEP_DIR put the files, less their extensions.
  std::string KeptAs;
  std::string KeepFailure; ///< Why it could not. The compile counts anyway.
  LaunchRule Rule;
  std::optional<Resources> Uses; ///< Only of a cubin for Unit::Kernel.
};

/// Runs the pipeline up to and including \p Last.
llvm::Expected<Compilation> compile(const BitcodeImage &Image,
                                    const CompileRequest &Request,
                                    const Settings &Config,
                                    Stage Last = Stage::Cubin);

/// The payload of an image with \p Kernels alone. Every compile reads all of an
/// image's declarations, so this saves time where many kernels are compiled.
llvm::Expected<std::string> narrowImage(const BitcodeImage &Image,
                                        llvm::ArrayRef<std::string> Kernels);

} // namespace jitspec

#endif
