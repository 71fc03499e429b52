// Serves Unit::Body: makes a supplied body ready to be linked, and checks it
// against the program.

#ifndef JITSPEC_COMPILER_BODYCOMPILER_H
#define JITSPEC_COMPILER_BODYCOMPILER_H

#include "Compiler.h"

namespace jitspec {

llvm::Error compileBody(const BitcodeImage &Image,
                        const CompileRequest &Request, const Settings &Config,
                        Compilation &Result);

} // namespace jitspec

#endif
