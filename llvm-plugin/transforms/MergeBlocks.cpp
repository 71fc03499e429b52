// A kernel that handles one element a thread is often limited not by memory but
// by how fast the GPU starts blocks, and by having one load in flight a thread.
// CUDA lets blocks run in any order, one after the other or interleaved, so a
// block may run the body several times with consecutive block indices:
//
//   if (blockIdx is not the last) { body(n*blockIdx); body(n*blockIdx+1); ... }
//   else for (b = n*blockIdx; b < the original gridDim; ++b) body(b);
//
// Only the last block can be partial, so the copies lose their bounds checks.
// The loads with which each copy begins can then be issued before any waits.
// If the threads share nothing, a thread may instead stand for n neighbours in
// one of those blocks. Its loads are then adjacent, and become one wide load.

#include "MergeBlocks.h"
#include "DeviceModule.h"
#include "Errors.h"
#include "Hoist.h"
#include "Lockstep.h"
#include "Mergeable.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace jitspec {

/// Marks a load that nothing in its own block's work must precede.
static constexpr StringLiteral LeadingLoad = "jitspec.leading";

static void markLeadingLoads(Function &Kernel) {
  df_iterator_default_set<BasicBlock *> AfterEffect;
  for (Instruction &I : instructions(Kernel))
    if (I.mayWriteToMemory())
      for (BasicBlock *Next : successors(I.getParent()))
        for (BasicBlock *Block : depth_first_ext(Next, AfterEffect))
          std::ignore = Block;
  for (BasicBlock &Block : Kernel)
    for (Instruction &I : Block) {
      if (AfterEffect.contains(&Block) || I.mayWriteToMemory())
        break;
      if (isa<LoadInst>(I))
        I.setMetadata(LeadingLoad, MDNode::get(I.getContext(), {}));
    }
}

namespace {

/// The kernel's original blocks, from which copies are made.
struct Original {
  SmallVector<BasicBlock *> Blocks;
  Intrinsic::ID BlockIndex;
  bool SharesMemory;

  /// Continues at the end of the copy. \p Thread is its threadIdx.x, if that is
  /// not the real one.
  void emitCopy(IRBuilder<> &Builder, Value *Index,
                Value *Thread = nullptr) const {
    Function *Kernel = Builder.GetInsertBlock()->getParent();
    ValueToValueMapTy Map;
    SmallVector<BasicBlock *> Copies;
    for (BasicBlock *Block : Blocks)
      Map[Block] = Copies.emplace_back(CloneBasicBlock(Block, Map, "", Kernel));
    remapInstructionsInBlocks(Copies, Map);
    SmallVector<MDNode *> Scopes;
    identifyNoAliasScopesToClone(Copies, Scopes);
    cloneAndAdaptNoAliasScopes(Scopes, Copies, Kernel->getContext(), "merged");

    Builder.CreateBr(Copies.front());
    auto *Done = BasicBlock::Create(Kernel->getContext(), "", Kernel);
    for (BasicBlock *Block : Copies) {
      for (Instruction &I : make_early_inc_range(*Block)) {
        const auto *Call = dyn_cast<IntrinsicInst>(&I);
        if (Call && Call->getIntrinsicID() == BlockIndex)
          I.replaceAllUsesWith(Index);
        else if (Call && Thread &&
                 Call->getIntrinsicID() == Intrinsic::nvvm_read_ptx_sreg_tid_x)
          I.replaceAllUsesWith(Thread);
        else if (isa<ReturnInst>(I))
          BranchInst::Create(Done, I.getIterator());
        else
          continue;
        I.eraseFromParent();
      }
    }
    Builder.SetInsertPoint(Done);
    if (SharesMemory)
      Builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all,
                              Builder.getInt32(0));
  }
};

} // namespace

/// Adds to the kernel, out of reach, blocks that do the work of \p Factor
/// values of \p Index at once. Returns them, or none.
static SmallVector<BasicBlock *>
addLockstep(Function &Kernel, Intrinsic::ID Index, uint32_t Factor) {
  // It goes on using the kernel's parameters and its debug information.
  Function *Scratch =
      Function::Create(Kernel.getFunctionType(), GlobalValue::InternalLinkage,
                       "", Kernel.getParent());
  ValueToValueMapTy Map;
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock &Block : Kernel)
    Map[&Block] =
        Blocks.emplace_back(CloneBasicBlock(&Block, Map, "", Scratch));
  remapInstructionsInBlocks(Blocks, Map);
  Blocks.clear();
  if (runInLockstep(*Scratch, Index, Factor)) {
    append_range(Blocks, make_pointer_range(*Scratch));
    Kernel.splice(Kernel.end(), Scratch);
  }
  Scratch->eraseFromParent();
  return Blocks;
}

static MDNode *rolledLoop(LLVMContext &Context) {
  MDNode *Loop = MDNode::getDistinct(
      Context,
      {nullptr,
       MDNode::get(Context,
                   MDString::get(Context, "llvm.loop.unroll.disable"))});
  Loop->replaceOperandWith(0, Loop);
  return Loop;
}

/// Neighbours in x tend to share memory, and an even split needs no check.
static size_t chooseAxis(ArrayRef<uint32_t> Sizes, uint32_t Factor) {
  const auto *Even =
      find_if(Sizes, [&](uint32_t Size) { return Size && Size % Factor == 0; });
  return (Even != Sizes.end() ? Even : max_element(Sizes)) - Sizes.begin();
}

Expected<LaunchRule> mergeBlocks(Function &Kernel, uint32_t Factor,
                                 const Facts &F, Merging How, unsigned Jam) {
  assert(Factor >= 2);
  const std::array Sizes{F.Grid.X, F.Grid.Y, F.Grid.Z};
  size_t Axis =
      Jam && Sizes[Jam - 1] >= Factor ? Jam - 1 : chooseAxis(Sizes, Factor);
  if (Sizes[Axis] < Factor)
    return makeError("blocks can be merged only in a grid of known size");
  removeUnreachableBlocks(Kernel);
  if (!isMergeable(Kernel))
    return makeError("the blocks of this kernel cannot be merged");
  const bool Rolled = How == Merging::Rolled;
  const bool Wide = How == Merging::Wide && Axis == 0 && F.Block.X &&
                    F.Block.X % Factor == 0 && isSolitary(Kernel);
  markLeadingLoads(Kernel);
  Original Body{
      to_vector(make_pointer_range(Kernel)),
      std::array{Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                 Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                 Intrinsic::nvvm_read_ptx_sreg_ctaid_z}[Axis],
      any_of(ReferenceGraph().reach({&Kernel}), [](const GlobalValue *G) {
        return G->getAddressSpace() == SharedSpace;
      })};
  Original Jammed = Body;
  Jammed.Blocks.clear();
  if (Jam && !Rolled)
    Jammed.Blocks = addLockstep(
        Kernel, Wide ? Intrinsic::nvvm_read_ptx_sreg_tid_x : Body.BlockIndex,
        Factor);
  auto NewBlock = [&](BasicBlock *Before = nullptr) {
    return BasicBlock::Create(Kernel.getContext(), "", &Kernel, Before);
  };
  BasicBlock *Entry = NewBlock(Body.Blocks.front());
  for (Instruction &I : make_early_inc_range(instructions(Kernel)))
    if (isa<AllocaInst>(I) && I.getParent() != Entry)
      I.moveBefore(*Entry, Entry->end());

  uint32_t Total = Sizes[Axis];
  uint32_t Last = (Total - 1) / Factor;
  IRBuilder<> Builder(Entry);
  CallInst *Index = Builder.CreateIntrinsic(Body.BlockIndex, {});
  BasicBlock *Whole = NewBlock(), *Rest = NewBlock(), *Exit = NewBlock();
  Value *Start = Builder.getInt32(Last * Factor),
        *End = Builder.getInt32(Total);
  if (Rolled) {
    Start = Builder.CreateNUWMul(Index, Builder.getInt32(Factor));
    End = Builder.CreateBinaryIntrinsic(
        Intrinsic::umin, End,
        Builder.CreateAdd(Start, Builder.getInt32(Factor)));
    Builder.CreateBr(Rest);
  } else if (!Jammed.Blocks.empty() && Total % Factor == 0) {
    // Its blocks may be few and long, and a slow last one would hold up all.
    Builder.CreateBr(Whole);
  } else {
    Builder.CreateCondBr(Builder.CreateICmpULT(Index, Builder.getInt32(Last)),
                         Whole, Rest);
  }

  Builder.SetInsertPoint(Whole);
  Value *First = Builder.CreateNUWMul(Index, Builder.getInt32(Factor));
  Value *Thread = nullptr;
  if (Wide) {
    Value *Real =
        Builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_tid_x, {});
    cast<CallInst>(Real)->addRangeRetAttr({APInt(32, 0), APInt(32, F.Block.X)});
    Value *Share = Builder.getInt32(F.Block.X / Factor);
    First = Builder.CreateNUWAdd(First, Builder.CreateUDiv(Real, Share));
    Thread = Builder.CreateNUWMul(Builder.CreateURem(Real, Share),
                                  Builder.getInt32(Factor));
  }
  if (!Jammed.Blocks.empty())
    Jammed.emitCopy(Builder, First, Thread);
  for (uint32_t I = 0; I < Factor && !Rolled && Jammed.Blocks.empty(); ++I)
    if (Thread)
      Body.emitCopy(Builder, First,
                    Builder.CreateNUWAdd(Thread, Builder.getInt32(I)));
    else
      Body.emitCopy(Builder, Builder.CreateNUWAdd(First, Builder.getInt32(I)));
  Builder.CreateBr(Exit);

  Builder.SetInsertPoint(Rest);
  PHINode *Current = Builder.CreatePHI(Builder.getInt32Ty(), 2);
  if (is_contained(successors(Entry), Rest))
    Current->addIncoming(Start, Entry);
  Body.emitCopy(Builder, Current);
  Value *Next = Builder.CreateNUWAdd(Current, Builder.getInt32(1));
  Current->addIncoming(Next, Builder.GetInsertBlock());
  Builder.CreateCondBr(Builder.CreateICmpULT(Next, End), Rest, Exit)
      ->setMetadata(LLVMContext::MD_loop, rolledLoop(Kernel.getContext()));
  ReturnInst::Create(Kernel.getContext(), Exit);
  removeUnreachableBlocks(Kernel);

  LaunchRule Rule;
  Rule.MergedBlocks.*std::array{&Extent::X, &Extent::Y, &Extent::Z}[Axis] =
      Factor;
  return Rule;
}

bool overlapMergedLoads(Function &Kernel) {
  DominatorTree Before(Kernel);
  PostDominatorTree After(Kernel);
  CycleInfo Cycles;
  Cycles.compute(Kernel);
  SmallVector<Instruction *> Loads;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Kernel))
    for (Instruction &I : *Block)
      if (I.hasMetadata(LeadingLoad) && !Cycles.getCycle(Block))
        Loads.push_back(&I);

  for (Instruction *Load : Loads) {
    // The first block that runs exactly when the load's does.
    BasicBlock *Top = Load->getParent();
    for (DomTreeNode *Node = Before[Top]; Node; Node = Node->getIDom())
      if (After.dominates(Load->getParent(), Node->getBlock()) &&
          !Cycles.getCycle(Node->getBlock()))
        Top = Node->getBlock();
    Instruction &Place = *find_if(*Top, [](const Instruction &I) {
      return I.mayWriteToMemory() || I.isTerminator();
    });
    hoist(*Load, Place, Before,
          [](const Instruction &I) { return I.hasMetadata(LeadingLoad); });
  }
  return !Loads.empty();
}

} // namespace jitspec
