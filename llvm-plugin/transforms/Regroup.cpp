// A grid of few blocks leaves multiprocessors empty, and blocks of few threads
// leave lanes empty. If the threads share nothing, which block holds them does
// not matter. So those along x are numbered, and each works out the indices
// that it would have had:
//
//   number = blockIdx.x * new size + threadIdx.x
//   blockIdx.x = number / old size, threadIdx = number % old size

#include "Regroup.h"
#include "Errors.h"
#include "Mergeable.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace jitspec {

static Value *readIndex(IRBuilder<> &Builder, Intrinsic::ID Name,
                        uint32_t Size) {
  CallInst *Index = Builder.CreateIntrinsic(Name, {});
  Index->addRangeRetAttr({APInt(32, 0), APInt(32, Size)});
  return Index;
}

Expected<LaunchRule> regroupThreads(Function &Kernel, uint32_t Threads,
                                    Facts &F) {
  if (!F.Block.isKnown() || !F.Grid.X)
    return makeError("threads can be regrouped only in a launch of known size");
  removeUnreachableBlocks(Kernel);
  if (!isSolitary(Kernel))
    return makeError("the threads of this kernel cannot be regrouped");
  const LaunchRule Rule{.ProgramThreads =
                            static_cast<uint32_t>(F.Block.product()),
                        .Threads = Threads};
  const uint32_t Total = Rule.ProgramThreads * F.Grid.X,
                 Blocks = Rule.grid(F.Grid).X;
  SmallVector<IntrinsicInst *> Calls;
  for (Instruction &I : instructions(Kernel))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I))
      Calls.push_back(Call);

  BasicBlock &Entry = Kernel.getEntryBlock();
  for (Instruction &I : make_early_inc_range(drop_begin(Entry)))
    if (isa<AllocaInst>(I))
      I.moveBefore(Entry.begin());
  IRBuilder<> Builder(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  auto Int = [&](uint32_t Number) { return Builder.getInt32(Number); };
  Value *NewBlock =
      readIndex(Builder, Intrinsic::nvvm_read_ptx_sreg_ctaid_x, Blocks);
  Value *NewThread =
      readIndex(Builder, Intrinsic::nvvm_read_ptx_sreg_tid_x, Rule.Threads);
  Value *Number = Builder.CreateNUWAdd(
      Builder.CreateNUWMul(NewBlock, Int(Rule.Threads)), NewThread);
  // What is the same for a whole block stays in uniform registers.
  Value *Block = Rule.ProgramThreads % Rule.Threads
                     ? Builder.CreateUDiv(Number, Int(Rule.ProgramThreads))
                     : Builder.CreateUDiv(
                           NewBlock, Int(Rule.ProgramThreads / Rule.Threads));
  Value *Thread = Builder.CreateURem(Number, Int(Rule.ProgramThreads));
  Value *Row = Builder.CreateUDiv(Thread, Int(F.Block.X));
  const SmallDenseMap<Intrinsic::ID, Value *> Indices{
      {Intrinsic::nvvm_read_ptx_sreg_ctaid_x, Block},
      {Intrinsic::nvvm_read_ptx_sreg_tid_x,
       Builder.CreateURem(Thread, Int(F.Block.X))},
      {Intrinsic::nvvm_read_ptx_sreg_tid_y,
       Builder.CreateURem(Row, Int(F.Block.Y))},
      {Intrinsic::nvvm_read_ptx_sreg_tid_z,
       Builder.CreateUDiv(Row, Int(F.Block.Y))}};
  if (Total % Rule.Threads) {
    Instruction *Surplus = SplitBlockAndInsertIfThen(
        Builder.CreateICmpUGE(Number, Int(Total)), Builder.GetInsertPoint(),
        /*Unreachable=*/true);
    ReplaceInstWithInst(Surplus, ReturnInst::Create(Kernel.getContext()));
  }
  for (IntrinsicInst *Call : Calls)
    if (Value *Index = Indices.lookup(Call->getIntrinsicID())) {
      Call->replaceAllUsesWith(Index);
      Call->eraseFromParent();
    }

  Kernel.removeFnAttr("nvvm.maxntid");
  Kernel.removeFnAttr("nvvm.minctasm");
  F.Grid.X = Blocks;
  F.Block = Rule.block(F.Block);
  return Rule;
}

} // namespace jitspec
