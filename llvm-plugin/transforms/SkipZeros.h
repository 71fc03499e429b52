// Answers divisions and square roots of zero without computing them.

#ifndef JITSPEC_PLUGIN_SKIPZEROS_H
#define JITSPEC_PLUGIN_SKIPZEROS_H

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// Nothing may optimize the result, as that could merge its two paths.
bool skipZeros(llvm::Function &F);

} // namespace jitspec

#endif
