// What happens to a device module at build time, before it is optimized.

#ifndef JITSPEC_PLUGIN_EMBEDDING_H
#define JITSPEC_PLUGIN_EMBEDDING_H

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Pins the variables and drops what no kernel reaches and the host cannot
/// name. \p M must be a whole device program: one file without RDC, or all that
/// was linked. Both the SASS and the embedded bitcode must come from the
/// result. Doing it twice changes nothing.
void prepareForEmbedding(llvm::Module &M);

/// The bitcode to embed, not yet compressed.
std::string writeBitcode(const llvm::Module &M);

} // namespace jitspec

#endif
