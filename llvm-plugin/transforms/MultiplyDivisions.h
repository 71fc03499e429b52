// Divides integers by a divisor that repeats with a multiplication and a shift.

#ifndef JITSPEC_PLUGIN_MULTIPLYDIVISIONS_H
#define JITSPEC_PLUGIN_MULTIPLYDIVISIONS_H

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

bool multiplyDivisions(llvm::Function &Kernel);

} // namespace jitspec

#endif
