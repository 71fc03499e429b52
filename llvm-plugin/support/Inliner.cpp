#include "Inliner.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace jitspec {

Inliner::Inliner(SizeLimit Limit, bool ForCode)
    : Limit(std::move(Limit)), ForCode(ForCode) {
  Analyses.registerPass([] { return AssumptionAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  Analyses.registerPass([] { return TargetLibraryAnalysis(); });
  // Code gets the optimizer's own order. Another one changes the shape of
  // loops, and with it their unrolling and the size of stack frames.
  if (ForCode)
    CleanUp.addPass(SimplifyCFGPass());
  CleanUp.addPass(SROAPass(SROAOptions::ModifyCFG));
  CleanUp.addPass(EarlyCSEPass());
  if (!ForCode)
    CleanUp.addPass(SimplifyCFGPass());
}

void Inliner::inlineInto(Function &F) {
  // A function in progress counts as too large, which stops recursion.
  if (!Sizes.try_emplace(&F, MaxInstructions).second)
    return;
  // Cleaning up can make a call through a pointer a direct one.
  inlineCalls(F);
  cleanUp(F);
  if (inlineCalls(F))
    cleanUp(F);
  Sizes[&F] = F.getInstructionCount();
}

bool Inliner::inlineCalls(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      if (Function *Callee = Call->getCalledFunction())
        if (!Callee->isDeclaration() && !Callee->isVarArg() &&
            !(ForCode && Call->isNoInline()) && Limit(*Callee))
          Calls.push_back(Call);

  // Going backwards keeps short the part of a block that each inlining moves.
  unsigned Before = F.getInstructionCount(), Size = Before;
  for (CallInst *Call : reverse(Calls)) {
    Function *Callee = Call->getCalledFunction();
    inlineInto(*Callee);
    InlineFunctionInfo Info;
    if (Sizes[Callee] <= Limit(*Callee) &&
        Size + Sizes[Callee] < MaxInstructions &&
        InlineFunction(*Call, Info, /*MergeAttributes=*/ForCode, nullptr,
                       /*InsertLifetime=*/ForCode)
            .isSuccess())
      Size += Sizes[Callee];
  }
  return Size != Before;
}

void Inliner::cleanUp(Function &F) {
  CleanUp.run(F, Analyses);
  Analyses.clear();
}

} // namespace jitspec
