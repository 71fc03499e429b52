// Keeps a fact from turning an instruction that the GPU executes into poison.

#ifndef JITSPEC_PLUGIN_EDGECASES_H
#define JITSPEC_PLUGIN_EDGECASES_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// To be run just before facts are applied.
void defineEdgeCases(llvm::Module &M);

} // namespace jitspec

#endif
