// Apart from the rest, so that a program that only extracts bitcode need not
// link LLVM's IR libraries.

#ifndef JITSPEC_COMPILER_DECOMPRESS_H
#define JITSPEC_COMPILER_DECOMPRESS_H

#include "Manifest.h"

namespace jitspec {

llvm::Expected<std::string> decompressBitcode(const BitcodeImage &Image);

} // namespace jitspec

#endif
