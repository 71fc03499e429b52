// A thread waits hundreds of cycles for a load, unless it has started it well
// before it needs the value. ptxas moves no load across a branch, and every
// division, every call of the math library and every `if` in an unrolled loop
// has one. So each load moves to the first block after which it is sure to run.

#include "LoadAhead.h"
#include "DeviceModule.h"
#include "Effects.h"
#include "Hoist.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace jitspec {

/// Each value that is loaded early takes a register.
static constexpr unsigned MostPerBlock = 32;
/// Bounds the work for each load.
static constexpr unsigned MostBlocks = 256;

namespace {

/// What a load would have to pass. A later value includes the earlier ones.
enum class Obstacle : uint8_t { None, Write, Exit };

class Mover {
public:
  explicit Mover(Function &Kernel) : Before(Kernel), Loops(Before) {}
  bool move(LoadInst &Load);

private:
  Obstacle above(BasicBlock *Block);

  DominatorTree Before;
  LoopInfo Loops;
  DenseMap<BasicBlock *, Obstacle> Known;
  DenseMap<BasicBlock *, unsigned> Received;
};

} // namespace

static Obstacle worstOf(iterator_range<BasicBlock::iterator> Code) {
  Obstacle Worst = Obstacle::None;
  for (const Instruction &I : Code) {
    if (!staysInBlock(I) ||
        (isa<CallBase>(I) && !isa<IntrinsicInst>(I) && !I.willReturn()))
      return Obstacle::Exit;
    if (I.mayWriteToMemory())
      Worst = Obstacle::Write;
  }
  return Worst;
}

/// What lies between the end of the dominator of \p Block and its start.
Obstacle Mover::above(BasicBlock *Block) {
  auto [Found, IsNew] = Known.try_emplace(Block, Obstacle::Exit);
  DomTreeNode *Top = Before[Block]->getIDom();
  const Loop *Own = Loops.getLoopFor(Block);
  if (!IsNew || !Top || Loops.getLoopFor(Top->getBlock()) != Own)
    return Found->second;
  Obstacle Worst = Obstacle::None;
  SmallSetVector<BasicBlock *, 16> Between(from_range,
                                           successors(Top->getBlock()));
  for (size_t I = 0; I < Between.size(); ++I) {
    BasicBlock *Next = Between[I];
    if (Next == Block)
      continue;
    if (I > MostBlocks || Loops.getLoopFor(Next) != Own ||
        Loops.isLoopHeader(Next) || succ_empty(Next))
      return Obstacle::Exit;
    Worst = std::max(Worst, worstOf(*Next));
    Between.insert_range(successors(Next));
  }
  return Found->second = Worst;
}

static bool isNeverWritten(const LoadInst &Load) {
  return Load.hasMetadata(LLVMContext::MD_invariant_load) ||
         all_of(objectsOf(Load.getPointerOperand()), [](const Value *Object) {
           const auto *Param = dyn_cast<Argument>(Object);
           return Param && Param->hasNoAliasAttr() && Param->onlyReadsMemory();
         });
}

bool Mover::move(LoadInst &Load) {
  const Obstacle Passable =
      isNeverWritten(Load) ? Obstacle::Write : Obstacle::None;
  BasicBlock *Start = Load.getParent();
  for (unsigned Steps = 0; Steps < MostBlocks; ++Steps) {
    BasicBlock *Block = Load.getParent();
    if (std::max(worstOf({Block->begin(), Load.getIterator()}), above(Block)) >
        Passable)
      break;
    BasicBlock *Top = Before[Block]->getIDom()->getBlock();
    if (Received[Top] == MostPerBlock ||
        !hoist(Load, *Top->getTerminator(), Before,
               [&](const Instruction &I) { return &I == &Load; }))
      break;
  }
  if (Load.getParent() == Start)
    return false;
  ++Received[Load.getParent()];
  return true;
}

/// Parameters, local arrays and shared memory are near enough.
static bool isFar(const LoadInst &Load) {
  return none_of(objectsOf(Load.getPointerOperand()), [](const Value *Object) {
    const auto *Param = dyn_cast<Argument>(Object);
    return isa<AllocaInst>(Object) || (Param && Param->hasByValAttr()) ||
           Object->getType()->getPointerAddressSpace() == SharedSpace;
  });
}

bool loadAhead(Function &Kernel) {
  SmallVector<LoadInst *> Loads;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Kernel))
    for (Instruction &I : *Block)
      if (auto *Load = dyn_cast<LoadInst>(&I);
          Load && Load->isSimple() && isFar(*Load))
        Loads.push_back(Load);
  Mover Loader(Kernel);
  bool Changed = false;
  for (LoadInst *Load : Loads)
    Changed |= Loader.move(*Load);
  return Changed;
}

} // namespace jitspec
