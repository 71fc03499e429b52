// nvcc's -prec-div=false. LLVM has an option for it, but that holds for a whole
// module, and a device link joins files that were compiled differently.

#ifndef JITSPEC_PLUGIN_APPROXIMATEDIVISION_H
#define JITSPEC_PLUGIN_APPROXIMATEDIVISION_H

namespace llvm {
class Module;
} // namespace llvm

namespace jitspec {

/// Makes the program's divisions of floats as exact as -jitspec-divide says.
void approximateDivisions(llvm::Module &M);

} // namespace jitspec

#endif
