// What nvcc leaves to its host compiler: -Xcompiler and -ccbin.

#ifndef JITSPEC_WRAPPER_NVCC_HOSTFLAGS_H
#define JITSPEC_WRAPPER_NVCC_HOSTFLAGS_H

#include "NvccLine.h"

namespace jitspec {

/// The words that give clang's option \p A to host code.
Words forHostCode(const Argument &A);

/// The program that -ccbin or $NVCC_CCBIN names, or the default, if any.
std::string namedHostCompiler(const NvccLine &Line);

/// The options with which clang uses the headers and libraries of \p Compiler.
llvm::Expected<Words> imitateHostCompiler(const std::string &Compiler);

} // namespace jitspec

#endif
