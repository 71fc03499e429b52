#include "RoundOnce.h"
#include "Approximations.h"
#include "DeviceModule.h"
#include "Flushing.h"
#include "Fusion.h"
#include "Inliner.h"
#include "Replaceable.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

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

/// What follows from "there are no NaNs" and the like depends on what is known.
static void dropAssumptions(Function &F) {
  for (StringRef Name : {"unsafe-fp-math", "no-nans-fp-math", "no-infs-fp-math",
                         "no-signed-zeros-fp-math", "approx-func-fp-math"})
    F.removeFnAttr(Name);
  auto DropClasses = [](auto &Owner) {
    Owner.removeRetAttr(Attribute::NoFPClass);
    for (unsigned I = 0; I < Owner.arg_size(); ++I)
      Owner.removeParamAttr(I, Attribute::NoFPClass);
  };
  DropClasses(F);
  FastMathFlags Choices;
  Choices.setAllowContract();
  Choices.setAllowReciprocal();
  Choices.setApproxFunc();
  for (Instruction &I : instructions(F)) {
    if (auto *Call = dyn_cast<CallBase>(&I))
      DropClasses(*Call);
    if (isa<FPMathOperator>(I))
      I.copyFastMathFlags(I.getFastMathFlags() & Choices);
  }
}

/// The choices that these allowed have been taken.
static void dropLicences(Function &F) {
  for (Instruction &I : instructions(F)) {
    if (!isa<FPMathOperator>(I))
      continue;
    FastMathFlags Kept;
    Kept.setApproxFunc(I.hasApproxFunc() && isApproximate(I));
    I.copyFastMathFlags(Kept);
  }
}

/// The back end makes `min` of `a < b ? a : b` if it knows that b is no NaN.
/// But `min` orders the two zeros, and may flush. It leaves integers alone.
static void keepSelects(Function &F) {
  using namespace PatternMatch;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Value *A = nullptr, *B = nullptr;
    if (!is_contained({SPF_FMINNUM, SPF_FMAXNUM},
                      matchSelectPattern(&I, A, B).Flavor) ||
        (!flushesDenormals(F) &&
         (match(A, m_NonZeroFP()) || match(B, m_NonZeroFP()))))
      continue;
    IRBuilder<> Builder(&I);
    Type *T = I.getType(),
         *Raw = T->getWithNewType(Builder.getIntNTy(T->getScalarSizeInBits()));
    Value *Chosen = Builder.CreateSelect(
        I.getOperand(0), Builder.CreateBitCast(I.getOperand(1), Raw),
        Builder.CreateBitCast(I.getOperand(2), Raw));
    I.replaceAllUsesWith(Builder.CreateBitCast(Chosen, T));
    I.eraseFromParent();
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

  for_each(M, dropAssumptions);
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
    keepSelects(F);
  }
}

} // namespace jitspec
