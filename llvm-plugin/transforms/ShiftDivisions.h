// Gives divisions by a parameter a fast path for powers of two.

#ifndef JITSPEC_PLUGIN_SHIFTDIVISIONS_H
#define JITSPEC_PLUGIN_SHIFTDIVISIONS_H

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

bool shiftDivisions(llvm::Function &Kernel);

} // namespace jitspec

#endif
