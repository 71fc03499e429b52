#include "Flushing.h"
#include "DeviceModule.h"
#include "MaybeConstant.h"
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
    return flushesOperands(*Operand.getUser())
               ? Known(Operand.getUser()) && isFoldedUnflushed(Operand)
               : flushesResult(*Operand);
  });
}

void markAllFlushes(Function &F) {
  if (flushesDenormals(F))
    mark(F, [](const Use &Operand) {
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
    I.replaceUsesWithIf(V, [&](Use &U) {
      return IsFlushed || (flushesOperands(*U.getUser()) && !wouldVanish(U, V));
    });
    if (I.use_empty())
      I.eraseFromParent();
  }
}

} // namespace jitspec
