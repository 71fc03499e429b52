// Takes a request through its stages: see Lowering.h for LLVM's, and
// Assembler.h for the last.

#ifndef JITSPEC_COMPILER_STAGES_H
#define JITSPEC_COMPILER_STAGES_H

#include "Compiler.h"

namespace jitspec {

/// \p Result keeps what the earlier stages made even if a later one fails.
llvm::Error runStages(const BitcodeImage &Image, const CompileRequest &Request,
                      const Settings &Config, Stage Last, Compilation &Result);

} // namespace jitspec

#endif
