// Finds out, at build time, all that the runtime must know of a module.

#ifndef JITSPEC_PLUGIN_COMPUTEMANIFEST_H
#define JITSPEC_PLUGIN_COMPUTEMANIFEST_H

#include "Manifest.h"
#include <memory>

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Describes a module that went through prepareForEmbedding, and uses it up.
Manifest computeManifest(std::unique_ptr<llvm::Module> M, Arch Target,
                         const CodegenFlags &Flags);

} // namespace jitspec

#endif
