// Puts a slow instruction behind a branch.

#ifndef JITSPEC_PLUGIN_BYPASS_H
#define JITSPEC_PLUGIN_BYPASS_H

#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace jitspec {

/// Where \p Needed is false, the users of \p I get \p Otherwise.
inline void computeOnlyIf(llvm::Instruction &I, llvm::Value *Needed,
                          llvm::Value *Otherwise,
                          llvm::MDNode *Weights = nullptr) {
  llvm::BasicBlock *Head = I.getParent();
  llvm::Instruction *Slow = llvm::SplitBlockAndInsertIfThen(
      Needed, I.getIterator(), /*Unreachable=*/false, Weights);
  auto *Result = llvm::PHINode::Create(I.getType(), 2, "", I.getIterator());
  I.replaceAllUsesWith(Result);
  I.moveBefore(Slow->getIterator());
  Result->addIncoming(Otherwise, Head);
  Result->addIncoming(&I, Slow->getParent());
}

} // namespace jitspec

#endif
