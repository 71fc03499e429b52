// Clang keeps __device__ functions visible, although nothing outside a whole
// program can call them. So the inliner takes a last call for one of many, and
// the call that remains costs the kernel registers and stack.

#include "LocalCallees.h"
#include "DeviceModule.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace jitspec {

/// Assembly may call a function by its name.
static std::string assemblyWithCalls(Module &M) {
  std::string Text = M.getModuleInlineAsm();
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand());
            Asm && Asm->getAsmString().contains("call"))
          Text += Asm->getAsmString();
  return Text;
}

void localizeCallees(Module &M) {
  const std::string Assembly = assemblyWithCalls(M);
  for (Function &F : M)
    if (!F.isDeclaration() && !isKernel(F) && !F.use_empty() &&
        !F.hasAddressTaken() && !StringRef(Assembly).contains(F.getName())) {
      F.setLinkage(GlobalValue::InternalLinkage);
      F.setComdat(nullptr);
    }
}

} // namespace jitspec
