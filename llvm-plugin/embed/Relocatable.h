// Mends two things that clang does under -fgpu-rdc.

#ifndef JITSPEC_PLUGIN_RELOCATABLE_H
#define JITSPEC_PLUGIN_RELOCATABLE_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Clang lists the other files' kernels and variables that the host uses, to
/// pull them out of archives. The host's symbols tell us that, and one of them
/// may well be in a shared library.
void dropUsedExternals(llvm::Module &M);

/// Clang renames a static device variable once it sees the host use it. Kernels
/// that came earlier in the file are left with a declaration of the old name.
void reuniteRenamedStatics(llvm::Module &M);

} // namespace jitspec

#endif
