#include "SharedDivisors.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace jitspec {

/// Null if work there would not repay.
static Instruction *findPlace(ArrayRef<Instruction *> Divisions,
                              const DominatorTree &Before,
                              const LoopInfo &Loops) {
  Instruction *Place = Divisions.front();
  Value *Divisor = Place->getOperand(1);
  if (isa<Constant>(Divisor))
    return Place;
  for (Instruction *Division : Divisions)
    Place = Before.findNearestCommonDominator(Place, Division);
  bool Repays = Divisions.size() > (is_contained(Divisions, Place) ? 1 : 2);
  for (const Loop *L = Loops.getLoopFor(Place->getParent());
       L && L->isLoopInvariant(Divisor); L = L->getParentLoop()) {
    Place = Before[L->getHeader()]->getIDom()->getBlock()->getTerminator();
    Repays = true;
  }
  return Repays ? Place : nullptr;
}

std::vector<SharedDivisor>
findSharedDivisors(Function &Kernel,
                   function_ref<bool(Instruction &)> IsDivision) {
  DominatorTree Before(Kernel);
  LoopInfo Loops(Before);
  MapVector<Value *, SmallVector<Instruction *>> ByDivisor;
  for (Instruction &I : instructions(Kernel))
    if (IsDivision(I) && Before.isReachableFromEntry(I.getParent()))
      ByDivisor[I.getOperand(1)].push_back(&I);
  std::vector<SharedDivisor> Found;
  for (auto &[Divisor, Divisions] : ByDivisor)
    if (Instruction *Place = findPlace(Divisions, Before, Loops))
      Found.push_back({Place, std::move(Divisions)});
  return Found;
}

void keepAsSlowPath(Instruction &Division, Value *Holds, Value *Quick) {
  BasicBlock *Head = Division.getParent();
  Instruction *Slow = SplitBlockAndInsertIfThen(
      IRBuilder<>(&Division).CreateNot(Holds), Division.getIterator(),
      /*Unreachable=*/false,
      MDBuilder(Division.getContext()).createUnlikelyBranchWeights());
  PHINode *Result =
      PHINode::Create(Division.getType(), 2, "", Division.getIterator());
  Division.replaceAllUsesWith(Result);
  Division.moveBefore(Slow->getIterator());
  Result->addIncoming(Quick, Head);
  Result->addIncoming(&Division, Slow->getParent());
}

} // namespace jitspec
