#include "Relocatable.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

void jitspec::dropUsedExternals(Module &M) {
  GlobalVariable *List = M.getNamedGlobal("__clang_gpu_used_external");
  if (!List)
    return;
  removeFromUsedLists(M, [&](Constant *C) { return C == List; });
  List->removeDeadConstantUsers();
  List->eraseFromParent();
}

void jitspec::reuniteRenamedStatics(Module &M) {
  SmallVector<GlobalVariable *> Stale;
  for (GlobalVariable &V : M.globals()) {
    auto [OldName, Suffix] = V.getName().rsplit("__static__");
    GlobalVariable *Old = M.getNamedGlobal(OldName);
    if (!Suffix.empty() && Old && Old->isDeclaration()) {
      Old->replaceAllUsesWith(&V);
      Stale.push_back(Old);
    }
  }
  for (GlobalVariable *Old : Stale)
    Old->eraseFromParent();
}
