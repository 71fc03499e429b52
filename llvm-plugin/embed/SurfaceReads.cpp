#include "SurfaceReads.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

void jitspec::orderSurfaceReads(Module &M) {
  if (!M.getTargetTriple().isNVPTX())
    return;
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallInst>(&I);
      auto *Read =
          Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
      if (!Read || !Read->getAsmString().starts_with("suld."))
        continue;
      Call->setCalledOperand(
          InlineAsm::get(Read->getFunctionType(), Read->getAsmString(),
                         Read->getConstraintString(), /*hasSideEffects=*/true));
      Call->removeFnAttr(Attribute::Memory);
    }
}
