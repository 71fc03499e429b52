#include "NarrowConversions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace jitspec {

static cl::opt<bool>
    Enabled("jitspec-wrap-conversions",
            cl::desc("Convert floats to chars and shorts by way of 32 bits"));

void wrapNarrowConversions(Module &M) {
  if (!Enabled)
    return;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      Type *Narrow = I.getType();
      if (!isa<FPToSIInst, FPToUIInst>(I) ||
          Narrow->getScalarSizeInBits() >= 32)
        continue;
      IRBuilder<> Builder(&I);
      Value *Word =
          Builder.CreateCast(cast<CastInst>(I).getOpcode(), I.getOperand(0),
                             Narrow->getWithNewBitWidth(32));
      I.replaceAllUsesWith(Builder.CreateTrunc(Word, Narrow));
      I.eraseFromParent();
    }
}

} // namespace jitspec
