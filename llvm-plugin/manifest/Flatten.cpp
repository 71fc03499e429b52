// In unoptimized IR a parameter passes through stack slots, copies and layers
// of small functions before it bounds a loop. Running -O3 to see that would
// double the build. Inlining bottom-up, with the cheapest clean-up after each
// function, shows nearly as much. Calls of libdevice stay, and stand for work
// that is expensive.

#include "Flatten.h"
#include "DeviceModule.h"
#include "Parameters.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace jitspec {
namespace {

/// Inlining can grow code exponentially. Calls beyond this size stay calls.
constexpr unsigned MaxInstructions = 50'000;

class Flattener {
public:
  Flattener() {
    Analyses.registerPass([] { return AssumptionAnalysis(); });
    Analyses.registerPass([] { return DominatorTreeAnalysis(); });
    Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
    Analyses.registerPass([] { return TargetIRAnalysis(); });
    Analyses.registerPass([] { return TargetLibraryAnalysis(); });
    CleanUp.addPass(SROAPass(SROAOptions::ModifyCFG));
    CleanUp.addPass(EarlyCSEPass());
    CleanUp.addPass(SimplifyCFGPass());
  }

  void flatten(Function &F) {
    // A function in progress counts as too large, which stops recursion.
    if (!Sizes.try_emplace(&F, MaxInstructions).second)
      return;
    // Cleaning up can make a call through a pointer a direct one.
    inlineCalls(F);
    cleanUp(F);
    if (inlineCalls(F))
      cleanUp(F);
    if (isKernel(F) && copyChangedParameters(F))
      cleanUp(F);
    if (isKernel(F))
      forwardParameterCopies(F);
    Sizes[&F] = F.getInstructionCount();
  }

private:
  bool inlineCalls(Function &F) {
    SmallVector<CallInst *> Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I))
        if (Function *Callee = Call->getCalledFunction())
          if (!Callee->isDeclaration() && !Callee->isVarArg() &&
              !isLibdevice(*Callee))
            Calls.push_back(Call);

    // Going backwards keeps short the part of a block that each inlining moves.
    unsigned Before = F.getInstructionCount(), Size = Before;
    for (CallInst *Call : reverse(Calls)) {
      Function *Callee = Call->getCalledFunction();
      flatten(*Callee);
      InlineFunctionInfo Info;
      if (Size + Sizes[Callee] < MaxInstructions &&
          InlineFunction(*Call, Info, /*MergeAttributes=*/false, nullptr,
                         /*InsertLifetime=*/false)
              .isSuccess())
        Size += Sizes[Callee];
    }
    return Size != Before;
  }

  void cleanUp(Function &F) {
    CleanUp.run(F, Analyses);
    Analyses.clear();
  }

  FunctionAnalysisManager Analyses;
  FunctionPassManager CleanUp;
  DenseMap<Function *, unsigned> Sizes;
};

} // namespace

void flattenKernels(Module &M) {
  StripDebugInfo(M);
  Flattener Flat;
  for (Function &F : M)
    if (isKernel(F))
      Flat.flatten(F);
}

} // namespace jitspec
