// Follows the address of a local array to what is done with it.

#ifndef JITSPEC_PLUGIN_ACCESSES_H
#define JITSPEC_PLUGIN_ACCESSES_H

#include "llvm/IR/Instructions.h"

namespace jitspec {

/// Whether \p Accept holds for each use of \p Local or of an address within it,
/// other than to add an offset.
inline bool
allAccesses(llvm::AllocaInst &Local,
            llvm::function_ref<bool(llvm::Instruction &, llvm::Use &)> Accept) {
  llvm::SmallVector<llvm::Instruction *> Pointers{&Local};
  while (!Pointers.empty())
    for (llvm::Use &U : Pointers.pop_back_val()->uses()) {
      auto *By = llvm::cast<llvm::Instruction>(U.getUser());
      if (llvm::isa<llvm::GetElementPtrInst>(By))
        Pointers.push_back(By);
      else if (!Accept(*By, U))
        return false;
    }
  return true;
}

} // namespace jitspec

#endif
