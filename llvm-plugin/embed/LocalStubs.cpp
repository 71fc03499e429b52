#include "LocalStubs.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace jitspec {

static cl::opt<bool>
    Enabled("jitspec-local-stubs",
            cl::desc("Launch this file's own instance of a kernel template"));

static void localize(Function &Stub) {
  auto *Alias = GlobalAlias::create(GlobalValue::WeakODRLinkage, "", &Stub);
  Alias->setVisibility(Stub.getVisibility());
  Alias->takeName(&Stub);
  Stub.setName(Alias->getName() + ".local");
  Stub.setLinkage(GlobalValue::InternalLinkage);
  Stub.setComdat(nullptr);
}

void localizeStubs(Module &M) {
  Function *Register = M.getFunction("__cudaRegisterFunction");
  if (!Enabled || !Register)
    return;
  for (User *By : Register->users())
    if (auto *Call = dyn_cast<CallBase>(By); Call && Call->arg_size() > 1)
      if (auto *Stub = dyn_cast<Function>(Call->getArgOperand(1));
          Stub && (Stub->hasLinkOnceODRLinkage() || Stub->hasWeakODRLinkage()))
        localize(*Stub);
}

} // namespace jitspec
