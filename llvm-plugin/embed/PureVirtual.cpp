#include "PureVirtual.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

void jitspec::definePureVirtualHandlers(Module &M) {
  if (!M.getTargetTriple().isNVPTX())
    return;
  for (StringRef Name : {"__cxa_pure_virtual", "__cxa_deleted_virtual"}) {
    Function *Handler = M.getFunction(Name);
    if (!Handler || !Handler->isDeclaration())
      continue;
    Handler->setLinkage(GlobalValue::LinkOnceAnyLinkage);
    IRBuilder<> B(BasicBlock::Create(M.getContext(), "", Handler));
    B.CreateIntrinsic(Intrinsic::trap, {});
    B.CreateUnreachable();
  }
}
