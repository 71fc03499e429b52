// Makes the payload of a bitcode image.

#ifndef JITSPEC_COMPILER_IMAGEBUILDER_H
#define JITSPEC_COMPILER_IMAGEBUILDER_H

#include "Manifest.h"

namespace jitspec {

std::string compressBitcode(llvm::StringRef Bitcode, bool Quickly = false);

/// Computes the manifest of \p Bitcode, which holds a module that went through
/// prepareForEmbedding, and packs the two.
llvm::Expected<std::string> buildBitcodeImage(llvm::StringRef Bitcode,
                                              Arch Target,
                                              const CodegenFlags &Flags);

} // namespace jitspec

#endif
