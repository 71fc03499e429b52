// The little that must be known of a cubin in the user's process, where LLVM's
// ELF reader is too much to link.

#ifndef JITSPEC_FORMAT_CUBIN_H
#define JITSPEC_FORMAT_CUBIN_H

#include "Arch.h"

namespace jitspec {

bool hasCubinHeader(llvm::StringRef Bytes);

/// Fails unless \p Cubin is a whole ELF file for an NVIDIA GPU.
llvm::Expected<Arch> cubinArch(llvm::StringRef Cubin);

/// The contents of a section. Empty if there is none.
llvm::StringRef sectionOf(llvm::StringRef Cubin, llvm::StringRef Name);

uint8_t abiVersionOf(llvm::StringRef Cubin);

} // namespace jitspec

#endif
