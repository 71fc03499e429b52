// -Rpass=jit-specialize and -Rpass-missed=jit-specialize.

#ifndef JITSPEC_PLUGIN_REMARKS_H
#define JITSPEC_PLUGIN_REMARKS_H

#include "Manifest.h"

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// The manifest that \p M would get, without target and flags.
Manifest previewManifest(const llvm::Module &M);

/// Says of each kernel what can be specialized, if anyone asked. In a module
/// that is \p Relocatable, the link may yet define what is missing.
void emitRemarks(const llvm::Module &M, bool Relocatable);

} // namespace jitspec

#endif
