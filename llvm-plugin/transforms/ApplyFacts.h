// Writes facts into an isolated kernel. The optimizer does the rest. They must
// have passed checkFacts.

#ifndef JITSPEC_PLUGIN_APPLYFACTS_H
#define JITSPEC_PLUGIN_APPLYFACTS_H

#include "Facts.h"

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// Applies, once, what needs no inlining: scalar parameters, the block and the
/// grid, and the contents of constants.
void applyFacts(llvm::Function &Kernel, const Facts &F);

/// Applies the facts about by-value parameters to the loads that can be traced
/// to them. Inlining and unrolling bring more to light, so it is run often.
bool foldFields(llvm::Function &Kernel, const Facts &F);

} // namespace jitspec

#endif
