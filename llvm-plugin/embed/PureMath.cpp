#include "PureMath.h"
#include "DeviceModule.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

/// Clang's headers have functions with libdevice's prefix that allocate or
/// wait, but none of those takes a float.
static bool mapsNumbers(const Function &F) {
  ArrayRef<Type *> Params = F.getFunctionType()->params();
  return any_of(Params, std::mem_fn(&Type::isFloatingPointTy)) &&
         none_of(Params, std::mem_fn(&Type::isPointerTy));
}

void jitspec::declarePureMath(Module &M) {
  if (!M.getTargetTriple().isNVPTX())
    return;
  for (Function &F : M) {
    if (!isLibdevice(F) || !mapsNumbers(F))
      continue;
    F.setDoesNotAccessMemory();
    F.setDoesNotThrow();
    F.setWillReturn();
    F.setNotConvergent();
    for (User *By : F.users())
      if (auto *Call = dyn_cast<CallInst>(By);
          Call && Call->getCalledFunction() == &F)
        Call->setNotConvergent();
  }
}
