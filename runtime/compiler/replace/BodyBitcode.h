// Bodies that are bitcode.

#ifndef JITSPEC_COMPILER_BODYBITCODE_H
#define JITSPEC_COMPILER_BODYBITCODE_H

#include "Bodies.h"
#include "SharedVariables.h"
#include "Toolkit.h"

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace jitspec {

/// Fails unless it is sound bitcode for an NVIDIA GPU.
llvm::Expected<std::unique_ptr<llvm::Module>>
readBodyBitcode(llvm::StringRef Bytes, llvm::LLVMContext &Context);

/// Makes \p Given ready to be linked: optimized, with libdevice in it, and with
/// nothing but its entry exported.
llvm::Error finishBitcode(Body &Given, const SharedVariables &Sharing, Arch GPU,
                          const Toolkit &Kit);

} // namespace jitspec

#endif
