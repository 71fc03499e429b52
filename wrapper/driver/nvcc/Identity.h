// What build systems ask of nvcc to find out what it is and where its toolkit
// lies, and the macros by which source code asks the same.

#ifndef JITSPEC_WRAPPER_NVCC_IDENTITY_H
#define JITSPEC_WRAPPER_NVCC_IDENTITY_H

#include "Installation.h"
#include "NvccLine.h"

namespace jitspec {

bool identifiesAsNvcc(const NvccLine &Line);

/// Answers --help, --version and the lists of archs. \returns whether \p Line
/// asks for one of them.
llvm::Expected<bool> answerQuestion(const NvccLine &Line);

/// Prints what nvcc prints before its commands, if \p Line asks for that.
void describeToolkit(const NvccLine &Line, const Installation &Install);

/// The -D options that every source file gets.
Words identifyingMacros(const NvccLine &Line);

} // namespace jitspec

#endif
