// Turns divisions of 32 bits by a parameter into multiplications.

#ifndef JITSPEC_PLUGIN_MULTIPLYDIVISIONS_H
#define JITSPEC_PLUGIN_MULTIPLYDIVISIONS_H

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

bool multiplyDivisions(llvm::Function &Kernel);

} // namespace jitspec

#endif
