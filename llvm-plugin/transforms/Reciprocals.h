// Divides doubles through a reciprocal that is known, or can be shared.

#ifndef JITSPEC_PLUGIN_RECIPROCALS_H
#define JITSPEC_PLUGIN_RECIPROCALS_H

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// Nothing may optimize the result, as that could merge its two paths.
bool useReciprocals(llvm::Function &Kernel);

} // namespace jitspec

#endif
