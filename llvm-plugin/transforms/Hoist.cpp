#include "Hoist.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace jitspec {

bool hoist(Instruction &I, Instruction &Place, const DominatorTree &Before,
           function_ref<bool(const Instruction &)> Vouches) {
  SmallSetVector<Instruction *, 16> Moved; // Operands first.
  std::function<bool(Value *)> Collect = [&](Value *V) {
    auto *Input = dyn_cast<Instruction>(V);
    if (!Input || Moved.contains(Input) || Before.dominates(Input, &Place))
      return true;
    bool Harmless = !isa<PHINode>(Input) && !Input->mayReadOrWriteMemory() &&
                    isSafeToSpeculativelyExecute(Input);
    return (Harmless || Vouches(*Input)) &&
           all_of(Input->operand_values(), Collect) && Moved.insert(Input);
  };
  if (!Collect(&I))
    return false;
  for (Instruction *Input : Moved)
    Input->moveBefore(Place.getIterator());
  return true;
}

} // namespace jitspec
