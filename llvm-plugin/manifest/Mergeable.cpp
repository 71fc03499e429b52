#include "Mergeable.h"
#include "DeviceModule.h"
#include "Effects.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace jitspec {

/// Whether it could tell where in the grid it runs, other than by blockIdx and
/// gridDim in the kernel itself, or joins threads in a way that is not known.
static bool seesPlacement(const CallBase &Call) {
  if (const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return Asm->hasSideEffects() ||
           any_of(ArrayRef<StringLiteral>{"%", ".sync", "activemask", "bar",
                                          "shfl", "vote"},
                  [&](StringRef Word) {
                    return Asm->getAsmString().contains(Word);
                  });
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isIntrinsic())
    return !Callee || !isLibdevice(*Callee);
  StringRef Name = Callee->getName();
  return Name.contains("cluster") || Name.contains("envreg") ||
         (Call.isConvergent() && !isBlockCollective(Call));
}

/// Whether the threads of a block may get different results from equal inputs.
static bool differsByThread(const Instruction &I) {
  StringRef Name = operationOf(I);
  if (Name.consume_front("llvm.nvvm.read.ptx.sreg."))
    return !Name.contains("ctaid.") && !Name.starts_with("ntid.") &&
           Name != "warpsize";
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    const auto *Param =
        dyn_cast<Argument>(getUnderlyingObject(Load->getPointerOperand()));
    return !Param || !Param->hasByValAttr();
  }
  return I.mayReadOrWriteMemory() || isBlockCollective(I) ||
         isa<AllocaInst, FreezeInst>(I);
}

/// A thread that skipped a barrier by returning would meet the next copy's. So
/// no barrier may lie between a branch at which threads part and their reunion.
static bool allMeetAtBarriers(Function &Kernel) {
  if (none_of(instructions(Kernel), isBlockCollective))
    return true;
  PostDominatorTree After(Kernel);
  SetVector<const Instruction *> Differing;
  for (const Instruction &I : instructions(Kernel))
    if (differsByThread(I))
      Differing.insert(&I);
  for (size_t Next = 0; Next < Differing.size(); ++Next) {
    const Instruction *I = Differing[Next];
    for (const User *U : I->users())
      Differing.insert(cast<Instruction>(U));
    if (!I->isTerminator() || I->getNumSuccessors() < 2)
      continue;
    df_iterator_default_set<const BasicBlock *> Seen;
    if (const BasicBlock *Reunion =
            After[I->getParent()]->getIDom()->getBlock()) {
      Seen.insert(Reunion);
      Differing.insert_range(make_pointer_range(Reunion->phis()));
    }
    for (const BasicBlock *Start : successors(I))
      for (const BasicBlock *Apart : depth_first_ext(Start, Seen)) {
        if (any_of(*Apart, isBlockCollective))
          return false;
        Differing.insert_range(make_pointer_range(*Apart));
      }
  }
  return true;
}

/// Memory that only the block can see tells it nothing of the others.
static bool accessesShared(const Instruction &I) {
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  const Value *Pointer =
      Update ? Update->getPointerOperand() : getLoadStorePointerOperand(&I);
  return Pointer &&
         getUnderlyingObject(Pointer)->getType()->getPointerAddressSpace() ==
             SharedSpace;
}

bool isReversible(Function &Kernel) {
  return !Kernel.hasOptNone() && !Kernel.hasFnAttribute("nvvm.cluster_dim") &&
         !Kernel.hasFnAttribute("nvvm.blocksareclusters") &&
         all_of(instructions(Kernel), [](const Instruction &I) {
           const auto *Call = dyn_cast<CallBase>(&I);
           return (staysInBlock(I) || accessesShared(I)) &&
                  !(Call && seesPlacement(*Call));
         });
}

bool isMergeable(Function &Kernel) {
  auto IsWrittenCopy = [](const Argument &Param) {
    return Param.hasByValAttr() && !isOnlyRead(Param);
  };
  auto CanRepeat = [](const Instruction &I) {
    const auto *Local = dyn_cast<AllocaInst>(&I);
    return staysInBlock(I) && (!Local || Local->isStaticAlloca());
  };
  return isReversible(Kernel) && none_of(Kernel.args(), IsWrittenCopy) &&
         all_of(instructions(Kernel), CanRepeat) && allMeetAtBarriers(Kernel);
}

bool isSolitary(Function &Kernel) {
  auto KnowsItsBlock = [](const Instruction &I) {
    StringRef Name = operationOf(I);
    return isBlockCollective(I) ||
           (Name.consume_front("llvm.nvvm.read.ptx.sreg.") &&
            !Name.contains("tid.") && !Name.contains("ctaid.") &&
            Name != "warpsize");
  };
  return !Kernel.hasFnAttribute("nvvm.reqntid") && isMergeable(Kernel) &&
         none_of(instructions(Kernel), KnowsItsBlock) &&
         none_of(ReferenceGraph().reach({&Kernel}), [](const GlobalValue *G) {
           return G->getAddressSpace() == SharedSpace;
         });
}

} // namespace jitspec
