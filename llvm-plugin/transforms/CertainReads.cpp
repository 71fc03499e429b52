#include "CertainReads.h"
#include "Cells.h"
#include "DeviceModule.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace jitspec {

namespace {

/// Follows one thread for as long as its branches are known.
class Walk {
public:
  /// \p Middle: the thread in the middle of the grid, and else the first.
  Walk(const Facts &F, bool Middle) : F(F), Middle(Middle) {}

  /// Returns the last block that it is known to reach.
  BasicBlock *run(BasicBlock &Entry, function_ref<void(BasicBlock &)> Visit) {
    SmallPtrSet<BasicBlock *, 16> Seen;
    BasicBlock *From = nullptr, *Block = &Entry;
    while (Seen.insert(Block).second) {
      Visit(*Block);
      for (Instruction &I : *Block)
        if (Value *Known = evaluate(I, From))
          Values[&I] = Known;
      auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
      auto *Taken = Branch && Branch->isConditional()
                        ? dyn_cast<ConstantInt>(valueOf(Branch->getCondition()))
                        : nullptr;
      if (!Branch || (Branch->isConditional() && !Taken))
        break;
      From =
          std::exchange(Block, Branch->getSuccessor(Taken && Taken->isZero()));
    }
    return Block;
  }

private:
  Value *valueOf(Value *V) const { return Values.lookup_or(V, V); }

  Value *evaluate(Instruction &I, BasicBlock *From) const {
    if (auto *Phi = dyn_cast<PHINode>(&I))
      return valueOf(Phi->getIncomingValueForBlock(From));
    StringRef Name = operationOf(I);
    bool InBlock = Name.consume_front("llvm.nvvm.read.ptx.sreg.tid.");
    if ((InBlock || Name.consume_front("llvm.nvvm.read.ptx.sreg.ctaid.")) &&
        Name != "w") {
      Extent Size = InBlock ? F.Block : F.Grid;
      uint32_t Count = std::array{Size.X, Size.Y, Size.Z}[Name.front() - 'x'];
      return ConstantInt::get(I.getType(), Middle ? Count / 2 : 0);
    }
    if (I.mayReadOrWriteMemory() || I.getType()->isVoidTy())
      return nullptr;
    auto Operands =
        map_to_vector(I.operand_values(), [&](Value *V) { return valueOf(V); });
    return simplifyInstructionWithOperands(&I, Operands, I.getDataLayout());
  }

  const Facts &F;
  bool Middle;
  DenseMap<Value *, Value *> Values;
};

} // namespace

std::map<Location, uint32_t> findCertainReads(Function &Kernel,
                                              const Facts &F) {
  std::map<Location, uint32_t> Reads;
  auto Note = [&](BasicBlock &Block) {
    for (Instruction &I : Block)
      if (auto *Load = dyn_cast<LoadInst>(&I))
        if (auto At = locationOf(*Load->getPointerOperand(), I.getDataLayout()))
          Reads.try_emplace(At->root(), At->Offset);
  };
  PostDominatorTree After(Kernel);
  // The first thread of a stencil often has nothing to do.
  for (bool Middle : {false, true})
    for (DomTreeNode *Node =
             After[Walk(F, Middle).run(Kernel.getEntryBlock(), Note)];
         Node && Node->getBlock(); Node = Node->getIDom())
      Note(*Node->getBlock());
  return Reads;
}

} // namespace jitspec
