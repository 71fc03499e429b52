// Blocks that run one after the other each go round a loop by themselves. In
// lockstep they share the loop, and all in it that does not depend on the
// block: in a product of matrices, one of the two loads. The rest is repeated,
// and gives the thread independent work for the time that it would have waited.
//
// Where the copies take different branches, each runs alone until their ways
// meet again. So that code can be copied freely, values that leave their basic
// block are kept in slots for the time being, one for each copy.

#include "Lockstep.h"
#include "DeviceModule.h"
#include "Differences.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace jitspec {

using Parting = Differences::Parting;

/// A short branch is not worth a test of whether all copies agree.
static bool staysTogether(const Parting &Apart) {
  return Apart.HasLoop || !Apart.Reunion || succ_empty(Apart.Reunion);
}

/// A declared scope holds for one pass through its declaration, and a copy that
/// runs alone may begin in the middle of one.
static void forgetDeclaredScopes(Function &Kernel) {
  DenseSet<const Metadata *> Declared;
  for (Instruction &I : make_early_inc_range(instructions(Kernel)))
    if (auto *Declaration = dyn_cast<NoAliasScopeDeclInst>(&I)) {
      Declared.insert(Declaration->getScopeList()->getOperand(0));
      I.eraseFromParent();
    }
  for (Instruction &I : instructions(Kernel))
    if (MDNode *List = I.getMetadata(LLVMContext::MD_noalias)) {
      SmallVector<Metadata *> Kept(List->operands());
      erase_if(Kept, [&](Metadata *Scope) { return Declared.contains(Scope); });
      I.setMetadata(LLVMContext::MD_noalias, MDNode::get(I.getContext(), Kept));
    }
}

namespace {

class Lockstep {
public:
  Lockstep(Function &Kernel, Intrinsic::ID Index, unsigned Copies,
           ArrayRef<GlobalVariable *> Arrays)
      : Kernel(Kernel), Index(Index), Arrays(Arrays),
        Differing(Kernel, Index, Arrays), Own(Copies) {
    Together.insert(&Kernel.getEntryBlock());
    for (size_t Next = 0; Next < Together.size(); ++Next) {
      const Parting *Apart = Differing.partingAt(Together[Next]);
      if (!Apart || staysTogether(*Apart))
        Together.insert_range(successors(Together[Next]));
      if (Apart && Apart->Reunion)
        Together.insert(Apart->Reunion);
    }
  }

  bool fits() const {
    constexpr uint64_t MostInstructions = 20'000;
    uint64_t Instructions = 0, Bytes = 0;
    for (BasicBlock *Block : Together)
      if (const Parting *Apart = Differing.partingAt(Block))
        for (BasicBlock *Alone : Apart->Blocks)
          Instructions += Alone->size() * Own.size();
    for (GlobalVariable *Array : Arrays) {
      if (Array->isDeclaration() && Differing.has(Array))
        return false;
      Bytes += Kernel.getDataLayout().getTypeAllocSize(Array->getValueType()) *
               (Differing.has(Array) ? Own.size() : 1);
    }
    return Instructions <= MostInstructions && Bytes <= MostSharedBytes;
  }

  void run() {
    moveValuesToSlots();
    SmallVector<BasicBlock *> Old(make_pointer_range(Kernel));
    BasicBlock *Entry = newBlock();
    SmallVector<AllocaInst *> Promoted = copyMemory(*Entry);
    Entry->moveBefore(Old.front());
    for (BasicBlock *Block : Together)
      Joint[Block] = newBlock();
    ReturnInst::Create(Kernel.getContext(), Joint[nullptr] = newBlock());
    BranchInst::Create(Joint[Old.front()], Entry);
    for (BasicBlock *Block : Together)
      emitTogether(*Block);
    DeleteDeadBlocks(Old);
    removeUnreachableBlocks(Kernel);
    DominatorTree Before(Kernel);
    PromoteMemToReg(Promoted, Before);
  }

private:
  BasicBlock *newBlock() {
    return BasicBlock::Create(Kernel.getContext(), "", &Kernel);
  }

  void moveValuesToSlots() {
    SmallVector<std::pair<Instruction *, bool>> Leaving, Phis;
    for (Instruction &I : instructions(Kernel)) {
      if (!isa<AllocaInst>(I) && (I.isUsedOutsideOfBlock(I.getParent()) ||
                                  any_of(I.users(), IsaPred<PHINode>)))
        Leaving.emplace_back(&I, Differing.has(&I));
      if (isa<PHINode>(I))
        Phis.emplace_back(&I, Differing.has(&I));
      else if (Differing.has(&I))
        Repeated.insert(&I);
    }
    for (auto [I, Differs] : Leaving)
      addSlot(DemoteRegToStack(*I), Differs);
    for (auto [I, Differs] : Phis)
      addSlot(DemotePHIToStack(cast<PHINode>(I)), Differs);
  }

  /// Every copy's slot is written, as each may have to go on alone.
  void addSlot(AllocaInst *Slot, bool Differs) {
    if (!Slot)
      return;
    Slots.insert(Slot);
    for (User *By : Slot->users())
      if (Differs || isa<StoreInst>(By))
        Repeated.insert(By);
  }

  /// Returns the slots of all copies.
  SmallVector<AllocaInst *> copyMemory(BasicBlock &Entry) {
    SmallVector<AllocaInst *> All;
    for (unsigned Copy = 0; Copy < Own.size(); ++Copy) {
      for (Instruction &I : Kernel.getEntryBlock())
        if (isa<AllocaInst>(I))
          if (Instruction *New = emit(I, Copy, Entry); Slots.contains(&I))
            All.push_back(cast<AllocaInst>(New));
      for (GlobalVariable *Array : Arrays)
        if (Copy && Differing.has(Array)) {
          auto *New = new GlobalVariable(
              *Kernel.getParent(), Array->getValueType(), /*isConstant=*/false,
              GlobalValue::InternalLinkage, Array->getInitializer(),
              "__jitspec_shared", nullptr, GlobalValue::NotThreadLocal,
              SharedSpace);
          New->setAlignment(Array->getPointerAlignment(Kernel.getDataLayout()));
          Own[Copy][Array] = New;
        }
    }
    return All;
  }

  Value *ofCopy(Value *V, unsigned Copy) const {
    return Own[Copy].lookup_or(V, V);
  }

  Instruction *emit(Instruction &I, unsigned Copy, BasicBlock &Into) {
    IRBuilder<> Builder(&Into);
    Instruction *New = I.clone();
    New->insertInto(&Into, Into.end());
    for (Use &Operand : New->operands())
      Operand = ofCopy(Operand, Copy);
    auto *Call = dyn_cast<IntrinsicInst>(New);
    Own[Copy][&I] = Call && Call->getIntrinsicID() == Index
                        ? Builder.CreateNUWAdd(New, Builder.getInt32(Copy))
                        : New;
    return New;
  }

  using Places = DenseMap<BasicBlock *, BasicBlock *>;

  /// \p To has where the kernel's end is under null.
  void emitExit(BasicBlock &Block, unsigned Copy, BasicBlock &Into,
                const Places &To) {
    if (isa<ReturnInst>(Block.getTerminator())) {
      BranchInst::Create(To.at(nullptr), &Into);
      return;
    }
    Instruction *Exit = emit(*Block.getTerminator(), Copy, Into);
    for (unsigned I = 0; I < Exit->getNumSuccessors(); ++I)
      Exit->setSuccessor(I, To.at(Exit->getSuccessor(I)));
  }

  void emitTogether(BasicBlock &Block) {
    BasicBlock *Into = Joint[&Block];
    for (Instruction &I : drop_end(Block)) {
      if (isa<AllocaInst>(I))
        continue;
      Value *First = emit(I, 0, *Into);
      for (unsigned Copy = 1; Copy < Own.size(); ++Copy)
        if (Repeated.contains(&I))
          emit(I, Copy, *Into);
        else
          Own[Copy][&I] = First;
    }
    const Parting *Apart = Differing.partingAt(&Block);
    if (!Apart)
      return emitExit(Block, 0, *Into, Joint);
    if (staysTogether(*Apart))
      Into = emitAgreement(Block, *Into);
    for (unsigned Copy = 0; Copy < Own.size(); ++Copy)
      Into = emitAlone(Block, *Apart, Copy, *Into);
    BranchInst::Create(Joint[Apart->Reunion], Into);
  }

  /// Returns the block that is reached if the copies disagree.
  BasicBlock *emitAgreement(BasicBlock &Block, BasicBlock &Into) {
    IRBuilder<> Builder(&Into);
    Value *Choice = Block.getTerminator()->getOperand(0);
    SmallVector<Value *> Equal;
    for (unsigned Copy = 1; Copy < Own.size(); ++Copy)
      Equal.push_back(
          Builder.CreateICmpEQ(ofCopy(Choice, 0), ofCopy(Choice, Copy)));
    BasicBlock *Agreed = newBlock(), *Parted = newBlock();
    Builder.CreateCondBr(
        Builder.CreateAnd(Equal), Agreed, Parted,
        MDBuilder(Kernel.getContext()).createLikelyBranchWeights());
    emitExit(Block, 0, *Agreed, Joint);
    return Parted;
  }

  /// Returns the block in which the next copy begins.
  BasicBlock *emitAlone(BasicBlock &From, const Parting &Apart, unsigned Copy,
                        BasicBlock &Into) {
    Places Alone;
    for (BasicBlock *Block : Apart.Blocks)
      Alone[Block] = newBlock();
    BasicBlock *Next = Alone[Apart.Reunion] = newBlock();
    emitExit(From, Copy, Into, Alone);
    for (BasicBlock *Block : Apart.Blocks) {
      for (Instruction &I : drop_end(*Block))
        emit(I, Copy, *Alone[Block]);
      emitExit(*Block, Copy, *Alone[Block], Alone);
    }
    return Next;
  }

  Function &Kernel;
  const Intrinsic::ID Index;
  const ArrayRef<GlobalVariable *> Arrays;
  const Differences Differing;
  SetVector<BasicBlock *> Together; ///< Those that the copies reach together,
  Places Joint;                     ///< and their new code.
  DenseSet<Value *> Slots, Repeated;
  /// By copy: what stands for a value in the code that was emitted last.
  std::vector<DenseMap<Value *, Value *>> Own;
};

} // namespace

bool runInLockstep(Function &Kernel, Intrinsic::ID Index, unsigned Copies) {
  SmallVector<GlobalVariable *> Arrays;
  for (GlobalValue *G : ReferenceGraph().reach({&Kernel}))
    if (auto *V = dyn_cast<GlobalVariable>(G);
        V && V->getAddressSpace() == SharedSpace) {
      Arrays.push_back(V);
      convertUsersOfConstantsToInstructions({V}, &Kernel);
    }
  forgetDeclaredScopes(Kernel);
  Lockstep Plan(Kernel, Index, Copies, Arrays);
  if (!Plan.fits())
    return false;
  Plan.run();
  return true;
}

} // namespace jitspec
