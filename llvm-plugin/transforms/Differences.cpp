// A load from one address gives all the threads one value, as they make it at
// one moment. Likewise their stores of one value to one address are one store.

#include "Differences.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace jitspec {

Differences::Differences(Function &Kernel, Intrinsic::ID Index,
                         ArrayRef<GlobalVariable *> SharedArrays)
    : Kernel(Kernel), Before(Kernel), After(Kernel) {
  for (Instruction &I : instructions(Kernel))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I);
        isa<AllocaInst>(I) || I.isAtomic() ||
        (Call && Call->getIntrinsicID() == Index))
      Found.insert(&I);
  do {
    spread();
    for (GlobalVariable *Array : SharedArrays)
      if (!has(Array) && isWrittenApart(*Array))
        Found.insert(Array);
  } while (Spread < Found.size());
}

bool Differences::isOurs(const User *U) const {
  const auto *I = dyn_cast<Instruction>(U);
  return I && I->getFunction() == &Kernel;
}

void Differences::spread() {
  for (; Spread < Found.size(); ++Spread) {
    for (User *U : Found[Spread]->users())
      if (isOurs(U))
        Found.insert(U);
    if (auto *I = dyn_cast<Instruction>(Found[Spread]);
        I && I->isTerminator() && I->getNumSuccessors() > 1)
      part(*I->getParent());
  }
}

void Differences::part(BasicBlock &At) {
  Parting &Apart = Partings[&At];
  df_iterator_default_set<BasicBlock *> Seen;
  if ((Apart.Reunion = After[&At]->getIDom()->getBlock())) {
    Seen.insert(Apart.Reunion);
    Found.insert_range(make_pointer_range(Apart.Reunion->phis()));
  }
  for (BasicBlock *Start : successors(&At))
    for (BasicBlock *Block : depth_first_ext(Start, Seen))
      Apart.Blocks.push_back(Block);
  RunApart.insert_range(Apart.Blocks);
  for (BasicBlock *Block : Apart.Blocks) {
    Apart.HasLoop |= any_of(successors(Block), [&](BasicBlock *Next) {
      return Next != Apart.Reunion && Before.dominates(Next, Block);
    });
    // Only its values can be used after the reunion, other than by a phi.
    if (Apart.Reunion && Before.dominates(Block, Apart.Reunion))
      for (Instruction &I : *Block)
        if (I.isUsedOutsideOfBlock(Block))
          Found.insert(&I);
  }
}

bool Differences::isWrittenApart(GlobalVariable &Array) const {
  SetVector<Value *> Pointers;
  Pointers.insert(&Array);
  for (size_t Next = 0; Next < Pointers.size(); ++Next)
    for (Use &U : Pointers[Next]->uses()) {
      User *By = U.getUser();
      if (!isOurs(By) || isa<LoadInst>(By))
        continue;
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(By)) {
        Pointers.insert(By);
        continue;
      }
      auto *Store = dyn_cast<StoreInst>(By);
      if (!Store || U.getOperandNo() != Store->getPointerOperandIndex() ||
          has(Store) || RunApart.contains(Store->getParent()))
        return true;
    }
  return false;
}

} // namespace jitspec
