#include "Mergeable.h"
#include "DeviceModule.h"
#include "Effects.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/PostDominators.h"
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

bool isMergeable(Function &Kernel) {
  if (Kernel.hasOptNone() || Kernel.hasFnAttribute("nvvm.cluster_dim") ||
      Kernel.hasFnAttribute("nvvm.blocksareclusters") ||
      any_of(Kernel.args(), [](const Argument &Param) {
        return Param.hasByValAttr() && !isOnlyRead(Param);
      }))
    return false;
  PostDominatorTree After(Kernel);
  CycleInfo Cycles;
  Cycles.compute(Kernel);
  return all_of(instructions(Kernel), [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const auto *Local = dyn_cast<AllocaInst>(&I);
    if (!staysInBlock(I) || (Call && seesPlacement(*Call)) ||
        (Local && !Local->isStaticAlloca()))
      return false;
    // A thread that skipped a barrier by returning would meet the next copy's.
    return !isBlockCollective(I) ||
           (After.dominates(I.getParent(), &Kernel.getEntryBlock()) &&
            !Cycles.getCycle(I.getParent()));
  });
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
