// Does in 32 bits the long arithmetic whose results are proven to fit.

#ifndef JITSPEC_PLUGIN_NARROWINDICES_H
#define JITSPEC_PLUGIN_NARROWINDICES_H

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// Nothing may optimize the result, as that would widen it again.
bool narrowIndices(llvm::Function &Kernel);

} // namespace jitspec

#endif
