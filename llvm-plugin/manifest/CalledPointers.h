// Function pointers that a kernel is handed as parameters.

#ifndef JITSPEC_PLUGIN_CALLEDPOINTERS_H
#define JITSPEC_PLUGIN_CALLEDPOINTERS_H

#include <cstdint>
#include <vector>

namespace llvm {
class CallBase;
class Constant;
class Function;
} // namespace llvm

namespace jitspec {

struct CalledPointer {
  uint32_t Param, Offset;
  const llvm::CallBase *Call; ///< One of its calls; all have the same type.
};

/// The pointers behind the indirect calls of a flattened kernel, in the order
/// of the parameters. Empty unless every such call is through a parameter or a
/// field that is only called and tested for null.
std::vector<CalledPointer> findCalledPointers(llvm::Function &Kernel);

/// Makes the kernel use \p Target, whatever it is handed in that place.
void setCallee(llvm::Function &Kernel, uint32_t Param, uint32_t Offset,
               llvm::Constant &Target);

} // namespace jitspec

#endif
