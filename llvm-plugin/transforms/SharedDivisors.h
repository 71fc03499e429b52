// For the passes that let divisions share some work on their divisor.

#ifndef JITSPEC_PLUGIN_SHAREDDIVISORS_H
#define JITSPEC_PLUGIN_SHAREDDIVISORS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Function.h"

namespace jitspec {

struct SharedDivisor {
  llvm::Instruction
      *Place; ///< Precedes them all, outside as many loops as may be.
  llvm::SmallVector<llvm::Instruction *> Divisions;

  llvm::Value *divisor() const { return Divisions.front()->getOperand(1); }
};

/// Groups those that \p IsDivision picks by their divisor. Leaves out a divisor
/// that is no constant, and is used too seldom to repay any preparation.
std::vector<SharedDivisor>
findSharedDivisors(llvm::Function &Kernel,
                   llvm::function_ref<bool(llvm::Instruction &)> IsDivision);

/// Uses \p Quick for \p Division, which then runs only unless \p Holds.
void keepAsSlowPath(llvm::Instruction &Division, llvm::Value *Holds,
                    llvm::Value *Quick);

} // namespace jitspec

#endif
