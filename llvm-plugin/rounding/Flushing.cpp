#include "Flushing.h"
#include "DeviceModule.h"
#include "MaybeConstant.h"
#include "Parameters.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace jitspec {

/// Adding -0 changes nothing but denormals, and LLVM keeps this form of it.
static bool isFlush(const Value *V) {
  using namespace PatternMatch;
  return match(
      V, m_Intrinsic<Intrinsic::nvvm_add_rn_ftz_f>(m_Value(), m_NegZeroFP()));
}

static bool isFlushingCall(const Value &V) {
  const auto *Call = dyn_cast<IntrinsicInst>(&V);
  if (!Call)
    return false;
  return operationOf(V).contains(".ftz") ||
         is_contained({Intrinsic::fma, Intrinsic::sqrt, Intrinsic::fabs,
                       Intrinsic::minnum, Intrinsic::maxnum, Intrinsic::minimum,
                       Intrinsic::maximum, Intrinsic::minimumnum,
                       Intrinsic::maximumnum, Intrinsic::floor, Intrinsic::ceil,
                       Intrinsic::trunc, Intrinsic::rint, Intrinsic::nearbyint},
                      Call->getIntrinsicID());
}

static bool flushesResult(const Value &V) {
  return V.getType()->isFloatTy() &&
         (isa<BinaryOperator, UnaryOperator, FPTruncInst>(V) ||
          isFlushingCall(V));
}

/// Also if a denormal gives what a zero does.
static bool flushesOperands(const Value &V) {
  return isa<BinaryOperator, UnaryOperator, FCmpInst, FPExtInst, FPToSIInst,
             FPToUIInst>(V) ||
         isFlushingCall(V);
}

/// The back end may do these on the sign bit, which flushes nothing.
static bool changesOnlySign(const Value &V) {
  return isa<UnaryOperator>(V) || operationOf(V).starts_with("llvm.fabs.");
}

/// Whether LLVM would fold the user of \p Operand without flushing it.
static bool isFoldedUnflushed(const Use &Operand) {
  const User &By = *Operand.getUser();
  const auto *Literal = dyn_cast<ConstantFP>(Operand);
  return (isa<FPExtInst>(By) || isFlushingCall(By)) &&
         !operationOf(By).contains(".approx") &&
         (!Literal || Literal->getValue().isDenormal());
}

/// What \p Operand is compared with, if it is.
static const Value *comparedWith(const Use &Operand) {
  const auto *Test = dyn_cast<FCmpInst>(Operand.getUser());
  return Test ? Test->getOperand(1 - Operand.getOperandNo()) : nullptr;
}

/// ptxas makes a `max` that does not flush of x > 0 ? x : 0.
static bool isComparedWithZero(const Use &Operand) {
  const auto *Literal = dyn_cast_or_null<ConstantFP>(comparedWith(Operand));
  return Literal && (Literal->isZero() || Literal->getValue().isDenormal());
}

static void mark(Function &F, function_ref<bool(const Use &)> NeedsFlush) {
  MapVector<Value *, SmallVector<Use *, 2>> Uses;
  for (Instruction &I : instructions(F))
    for (Use &Operand : I.operands())
      if (Operand->getType()->isFloatTy() && !isFlush(Operand) &&
          !isFlush(&I) && NeedsFlush(Operand))
        Uses[Operand].push_back(&Operand);

  for (auto &[V, Operands] : Uses) {
    auto *I = dyn_cast<Instruction>(V);
    BasicBlock::iterator Place =
        I ? *I->getInsertionPointAfterDef()
          : F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
    Value *Flush =
        IRBuilder<>(Place->getParent(), Place)
            .CreateIntrinsic(Intrinsic::nvvm_add_rn_ftz_f,
                             {V, ConstantFP::getNegativeZero(V->getType())});
    for (Use *Operand : Operands)
      Operand->set(Flush);
  }
}

void markFlushes(Function &F) {
  if (!flushesDenormals(F) || F.isDeclaration())
    return;
  MaybeConstant Known(F, /*WithFacts=*/true);
  mark(F, [&](const Use &Operand) {
    if (isComparedWithZero(Operand))
      return true;
    return flushesOperands(*Operand.getUser())
               ? Known(Operand.getUser()) && isFoldedUnflushed(Operand)
               : flushesResult(*Operand);
  });
}

/// LLVM does a sum of doubles in floats if its terms are floats and its result
/// is rounded to one. It does so even if a constant term is then a denormal.
static void keepInDoubles(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<FPTruncInst>(I) || !I.getType()->isFloatTy())
      continue;
    Value *Wide = I.getOperand(0);
    if (!Wide->getType()->isDoubleTy() || (isKernel(F) && sourceOf(*Wide)))
      continue;
    I.replaceAllUsesWith(
        IRBuilder<>(&I).CreateIntrinsic(Intrinsic::nvvm_d2f_rn_ftz, Wide));
    I.eraseFromParent();
  }
}

void markAllFlushes(Function &F) {
  if (!flushesDenormals(F))
    return;
  keepInDoubles(F);
  mark(F, [](const Use &Operand) {
    if (const Value *Other = comparedWith(Operand))
      return !isa<Constant>(Other) && !isa<Constant>(Operand);
    return isFoldedUnflushed(Operand) && !changesOnlySign(*Operand.getUser());
  });
}

/// Whether the user would itself be folded away if it saw \p V there, as x + 0
/// is for an x that cannot be -0. The back end still does that.
static bool wouldVanish(const Use &Operand, Value *V) {
  auto *By = cast<Instruction>(Operand.getUser());
  SmallVector<Value *, 4> Operands(By->operand_values());
  llvm::replace(Operands, Operand.get(), V);
  return simplifyInstructionWithOperands(By, Operands,
                                         {By->getDataLayout(), By});
}

void dropNeedlessFlushes(Function &F) {
  if (!flushesDenormals(F))
    return;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isFlush(&I))
      continue;
    Value *V = I.getOperand(0);
    bool IsFlushed = isa<SIToFPInst, UIToFPInst>(V) ||
                     (flushesResult(*V) && !changesOnlySign(*V));
    bool MayBeChosen =
        isa<BitCastInst>(V) ||
        (!isa<Constant>(V) &&
         any_of(V->users(), IsaPred<SelectInst, PHINode, BitCastInst>));
    I.replaceUsesWithIf(V, [&](Use &U) {
      return IsFlushed ||
             (flushesOperands(*U.getUser()) && !wouldVanish(U, V) &&
              !(MayBeChosen && isComparedWithZero(U)));
    });
    if (I.use_empty())
      I.eraseFromParent();
  }
}

} // namespace jitspec
