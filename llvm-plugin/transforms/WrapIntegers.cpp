#include "WrapIntegers.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace jitspec {

using namespace PatternMatch;

/// A sum with a small number, or with a loop's counter.
static bool isStep(const Value *V) {
  auto IsSmall = [](const APInt &N) { return N.abs().ult(1U << 24); };
  auto IsCounter = [&](const Value *Term) {
    const auto *Phi = dyn_cast<PHINode>(Term);
    return Phi && any_of(Phi->incoming_values(), [&](const Value *Next) {
             return match(Next, m_Add(m_Specific(Phi), m_CheckedInt(IsSmall)));
           });
  };
  const Value *A = nullptr, *B = nullptr;
  return match(V, m_Add(m_Value(A), m_Value(B))) &&
         (match(B, m_CheckedInt(IsSmall)) || IsCounter(A) || IsCounter(B));
}

/// The back end does such steps on the address instead, for the SASS as for a
/// variant, and then neither wraps.
static bool onlyStepsAddress(const Value *V) {
  return isStep(V) && all_of(V->users(), [](const User *By) {
           return isa<SExtInst>(By)
                      ? all_of(By->users(), IsaPred<GetElementPtrInst>)
                      : onlyStepsAddress(By);
         });
}

/// Nor does a product wrap that is only extended: the back end makes mul.wide
/// of the two.
static void widenProduct(Instruction &I) {
  Value *A = nullptr, *B = nullptr;
  if (!I.getType()->isIntegerTy(64) ||
      !match(&I, m_SExtLike(m_OneUse(m_NSWMul(m_Value(A), m_Value(B))))) ||
      cast<Instruction>(I.getOperand(0))->getParent() != I.getParent())
    return;
  IRBuilder<> Builder(&I);
  Value *Left = Builder.CreateSExt(A, I.getType());
  I.replaceAllUsesWith(
      Builder.CreateMul(Left, Builder.CreateSExt(B, I.getType())));
}

void wrapIntegers(Module &M) {
  for (Function &F : M)
    for_each(instructions(F), widenProduct);
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      if (match(&I, m_Intrinsic<Intrinsic::abs>()))
        I.setOperand(1, ConstantInt::getFalse(M.getContext()));
      else if (isa<OverflowingBinaryOperator, TruncInst, PossiblyNonNegInst,
                   ICmpInst>(I) &&
               !onlyStepsAddress(&I))
        I.dropPoisonGeneratingFlags();
    }
}

} // namespace jitspec
