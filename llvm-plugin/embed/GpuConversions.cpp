#include "GpuConversions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace jitspec {

static cl::opt<bool>
    Enabled("jitspec-gpu-conversions",
            cl::desc("Convert floats to integers by the GPU's instructions"));

static Value *convert(IntrinsicInst &Call) {
  IRBuilder<> Builder(&Call);
  Value *From = Call.getArgOperand(0);
  Type *To = Call.getType();
  bool IsSigned = Call.getIntrinsicID() == Intrinsic::fptosi_sat;
  bool IsDouble = From->getType()->isDoubleTy();
  if (!(IsDouble || From->getType()->isFloatTy()) ||
      To->getIntegerBitWidth() > 64)
    return IsSigned ? Builder.CreateFPToSI(From, To)
                    : Builder.CreateFPToUI(From, To);
  std::string Name = std::string("llvm.nvvm.") + (IsDouble ? "d2" : "f2") +
                     (IsSigned ? "" : "u") +
                     (To->getIntegerBitWidth() > 32 ? "ll.rz" : "i.rz");
  return Builder.CreateTrunc(
      Builder.CreateIntrinsic(Intrinsic::lookupIntrinsicID(Name), From), To);
}

void useGpuConversions(Module &M) {
  if (!Enabled)
    return;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Call = dyn_cast<IntrinsicInst>(&I);
          Call && is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat},
                               Call->getIntrinsicID())) {
        Call->replaceAllUsesWith(convert(*Call));
        Call->eraseFromParent();
      }
}

} // namespace jitspec
