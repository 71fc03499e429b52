#include "RoundOnce.h"
#include "Approximations.h"
#include "DeviceModule.h"
#include "Flushing.h"
#include "Fusion.h"
#include "Inliner.h"
#include "Replaceable.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace jitspec {

static constexpr StringLiteral Flag = "jitspec-rounds-once";

bool roundsOnce(const Module &M) { return M.getModuleFlag(Flag); }

static bool isArithmetic(const Instruction &I) {
  return (isa<FPMathOperator>(I) && isa<BinaryOperator>(I)) ||
         isApproximate(I) || isFusableAssembly(I);
}

/// The functions that compute with floats, or call one that does.
static SetVector<Function *> findArithmetic(Module &M) {
  SetVector<Function *> Found;
  for (Function &F : M)
    if (any_of(instructions(F), [](const Instruction &I) {
          return isa<FPMathOperator>(I) || isArithmetic(I);
        }))
      Found.insert(&F);
  for (size_t I = 0; I < Found.size(); ++I)
    for (User *By : Found[I]->users())
      if (auto *Call = dyn_cast<CallBase>(By))
        Found.insert(Call->getFunction());
  return Found;
}

/// A product and its sum are often in different small functions, such as the
/// operators of a vector. The optimizer would inline those in any case.
static void inlineSmallFunctions(Module &M) {
  constexpr unsigned Small = 150, SmallInLibdevice = 12;
  SmallPtrSet<Function *, 4> Replaceables = findReplaceables(M);
  DenseMap<Function *, unsigned> Limits;
  for (Function &F : M)
    if (!F.isDeclaration() && !F.isInterposable() && !F.hasOptNone() &&
        !isKernel(F) && !Replaceables.contains(&F) &&
        isInlineViable(F).isSuccess())
      Limits[&F] = !isLibdevice(F)                         ? Small
                   : any_of(instructions(F), isArithmetic) ? SmallInLibdevice
                                                           : 0;
  Inliner Flat([&](Function &F) { return Limits.lookup(&F); },
               /*ForCode=*/true);
  for (Function *F : findArithmetic(M))
    if (!F->hasOptNone())
      Flat.inlineInto(*F);
}

/// libdevice has no flags of its own, and follows those of its callers.
static bool mayFuseLibraries(const Module &M) {
  return any_of(M, [](const Function &F) {
    return any_of(instructions(F), [](const Instruction &I) {
      return isa<FPMathOperator>(I) && I.hasAllowContract();
    });
  });
}

/// What may be assumed of a value, or done to it, depends on what is known.
static void dropLicences(Function &F) {
  for (StringRef Name : {"unsafe-fp-math", "no-nans-fp-math", "no-infs-fp-math",
                         "no-signed-zeros-fp-math", "approx-func-fp-math"})
    F.removeFnAttr(Name);
  auto DropClasses = [](auto &Owner) {
    Owner.removeRetAttr(Attribute::NoFPClass);
    for (unsigned I = 0; I < Owner.arg_size(); ++I)
      Owner.removeParamAttr(I, Attribute::NoFPClass);
  };
  DropClasses(F);
  for (Instruction &I : instructions(F)) {
    if (auto *Call = dyn_cast<CallBase>(&I))
      DropClasses(*Call);
    if (!isa<FPMathOperator>(I))
      continue;
    FastMathFlags Kept;
    Kept.setApproxFunc(I.hasApproxFunc() && isApproximate(I));
    I.copyFastMathFlags(Kept);
  }
}

void roundOnce(Module &M) {
  if (!M.getTargetTriple().isNVPTX())
    return;
  bool FuseLibraries = mayFuseLibraries(M);
  for (Function &F : make_filter_range(M, isLibdevice))
    for (Instruction &I : instructions(F))
      if (FuseLibraries && isa<FPMathOperator>(I))
        I.setHasAllowContract(true);

  inlineSmallFunctions(M);
  for (Function &F : M) {
    if (!F.isDeclaration()) {
      fixApproximations(F);
      fuse(F, /*InAssembly=*/FuseLibraries);
    }
    dropLicences(F);
    markFlushes(F);
  }
  if (!roundsOnce(M))
    M.addModuleFlag(Module::Max, Flag, 1);
}

void finishRounding(Module &M) {
  if (!roundsOnce(M))
    return;
  for (Function &F : M) {
    dropNeedlessFlushes(F);
    hideFromPtxas(F);
  }
}

} // namespace jitspec
