// Lets LLVM inline a large function that is called once, as nvcc does.

#ifndef JITSPEC_PLUGIN_LOCALCALLEES_H
#define JITSPEC_PLUGIN_LOCALCALLEES_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// \p M must be a whole device program.
void localizeCallees(llvm::Module &M);

} // namespace jitspec

#endif
