#include "SoleCalls.h"
#include "DeviceModule.h"
#include "NamedPass.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace jitspec {

/// LLVM inlines smaller ones by itself, and ptxas is slow with larger ones.
static constexpr unsigned Least = 1'000, Most = 20'000;

bool forceInline(Function &F) {
  for (const User *By : F.users())
    if (const auto *Call = dyn_cast<CallBase>(By);
        Call && flushesDenormals(*Call->getFunction()) != flushesDenormals(F))
      return false;
  F.removeFnAttr(Attribute::NoInline);
  F.addFnAttr(Attribute::AlwaysInline);
  return true;
}

static bool markIfSole(Function &F) {
  if (!F.getParent()->getTargetTriple().isNVPTX() || !F.hasLocalLinkage() ||
      !F.hasOneUse() || F.hasAddressTaken() ||
      F.hasFnAttribute(Attribute::NoInline) ||
      F.hasFnAttribute(Attribute::Cold))
    return false;
  unsigned Size = F.getInstructionCount();
  return Size >= Least && Size <= Most && forceInline(F);
}

/// By then a function holds its own callees, and its caller is yet to come.
void inlineSoleCalls(PassBuilder &Builder) {
  Builder.registerScalarOptimizerLateEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(NamedPass<Function>{"jitspec-sole-calls", markIfSole});
      });
}

} // namespace jitspec
