// LLVM's part of the work: optimization and NVPTX code generation.

#ifndef JITSPEC_COMPILER_BACKEND_H
#define JITSPEC_COMPILER_BACKEND_H

#include "Manifest.h"

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Fails, naming the archs that would do, unless LLVM can emit PTX for \p A.
llvm::Error checkArch(Arch A);

/// The PTX ISA that \p A needs if clang's own is too old, as 90 for 9.0; else
/// 0.
uint32_t minimumPtxVersion(Arch A);

/// Optimizes \p M in place as clang would, and returns its PTX. Unless it is
/// the whole program, other code can still call its functions.
llvm::Expected<std::string> optimizeAndEmitPTX(llvm::Module &M, Arch Target,
                                               const CodegenFlags &Flags,
                                               bool IsWhole = true);

} // namespace jitspec

#endif
