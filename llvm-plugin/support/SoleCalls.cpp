#include "SoleCalls.h"
#include "DeviceModule.h"
#include "NamedPass.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace jitspec {

/// LLVM inlines smaller ones by itself, and ptxas is slow with larger ones.
static constexpr unsigned Least = 1'000, Most = 20'000;

static bool markIfSole(Function &F) {
  if (!F.getParent()->getTargetTriple().isNVPTX() || !F.hasLocalLinkage() ||
      !F.hasOneUse() || F.hasAddressTaken() ||
      F.hasFnAttribute(Attribute::NoInline) ||
      F.hasFnAttribute(Attribute::Cold))
    return false;
  if (unsigned Size = F.getInstructionCount(); Size < Least || Size > Most)
    return false;
  F.addFnAttr(Attribute::AlwaysInline);
  return true;
}

/// By then a function holds its own callees, and its caller is yet to come.
void inlineSoleCalls(PassBuilder &Builder) {
  Builder.registerScalarOptimizerLateEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(NamedPass<Function>{"jitspec-sole-calls", markIfSole});
      });
}

} // namespace jitspec
