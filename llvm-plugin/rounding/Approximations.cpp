#include "Approximations.h"
#include "DeviceModule.h"
#include "MaybeConstant.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace jitspec {

using namespace PatternMatch;

/// LLVM computes these exactly for constants, and its back end does not.
static bool isFoldedByLLVM(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  Intrinsic::ID Name = Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
  return I.getOpcode() == Instruction::FRem ||
         is_contained({Intrinsic::exp2, Intrinsic::log2, Intrinsic::sin,
                       Intrinsic::cos, Intrinsic::tanh},
                      Name);
}

bool isApproximate(const Instruction &I) {
  StringRef Text = operationOf(I);
  return Text.contains(".approx") || Text.contains("div.full") ||
         isFoldedByLLVM(I);
}

bool isSlowForZero(const Instruction &I) {
  StringRef Text = operationOf(I);
  return (I.getOpcode() == Instruction::FDiv ||
          Text.starts_with("llvm.nvvm.div.r") ||
          Text.starts_with("llvm.nvvm.sqrt.r") ||
          Text.starts_with("llvm.sqrt.")) &&
         (I.getType()->isDoubleTy() ||
          (I.getType()->isFloatTy() && !I.hasApproxFunc())) &&
         !isa<Constant>(I.getOperand(0));
}

static bool isDivision(const Value &V) {
  return operationOf(V).starts_with("llvm.nvvm.div.approx") ||
         operationOf(V).starts_with("llvm.nvvm.div.full");
}

static bool isRoot(const Value &V) {
  return operationOf(V).starts_with("llvm.nvvm.sqrt.approx");
}

/// Whether the program lets 1 / sqrt become one instruction.
static bool allowsRsqrt() {
  const cl::Option *Option =
      cl::getRegisteredOptions().lookup("nvptx-rsqrt-approx-opt");
  return !Option || *static_cast<const cl::opt<bool> *>(Option);
}

static bool isSum(const User *U) {
  return match(U, m_FAdd(m_Value(), m_Value())) ||
         match(U, m_FSub(m_Value(), m_Value()));
}

/// Calls assembly that only computes \p Text of one operand.
static Value *assemble(StringRef Text, Value *Operand, IRBuilder<> &Builder) {
  Type *T = Operand->getType();
  CallInst *Call = Builder.CreateCall(
      InlineAsm::get(FunctionType::get(T, T, /*isVarArg=*/false),
                     (Text + " $0, $1;").str(),
                     T->isFloatTy() ? "=f,f" : "=d,d",
                     /*hasSideEffects=*/false),
      Operand);
  Call->setDoesNotAccessMemory();
  Call->setDoesNotThrow();
  return Call;
}

static Value *fixDivision(Instruction &I, IRBuilder<> &Builder, bool Flushes) {
  Value *Dividend = I.getOperand(0), *Divisor = I.getOperand(1);
  bool IsFloat = I.getType()->isFloatTy(), OfOne = match(Dividend, m_FPOne());
  bool Approximate = isDivision(I) || (IsFloat && I.hasApproxFunc());
  if (const APFloat *Known = nullptr; match(Divisor, m_APFloat(Known))) {
    APFloat Inverse = APFloat::getOne(Known->getSemantics()) / *Known;
    if (Known->getExactInverse(nullptr) ||
        (Known->isNormal() && Inverse.isNormal() &&
         (Approximate || I.hasAllowReciprocal())))
      return Builder.CreateFMul(Dividend,
                                ConstantFP::get(I.getType(), Inverse));
  }
  if (OfOne && isRoot(*Divisor) && allowsRsqrt())
    return Builder.CreateIntrinsic(operationOf(*Divisor).contains(".ftz")
                                       ? Intrinsic::nvvm_rsqrt_approx_ftz_f
                                       : Intrinsic::nvvm_rsqrt_approx_f,
                                   cast<CallInst>(Divisor)->getArgOperand(0));
  if (!Approximate || operationOf(I).contains(".full"))
    return nullptr;
  // That is all that div.approx is, and the product can then be fused.
  if (Flushes && (OfOne || any_of(I.users(), isSum))) {
    Value *Inverse =
        Builder.CreateIntrinsic(Intrinsic::nvvm_rcp_approx_ftz_f, Divisor);
    return OfOne ? Inverse : Builder.CreateFMul(Dividend, Inverse);
  }
  if (isDivision(I))
    return nullptr;
  // Unlike div.approx, it does not give 0 for large numbers. It has no
  // intrinsic.
  if (OfOne)
    return assemble("rcp.approx.f32", Divisor, Builder);
  return Builder.CreateIntrinsic(Flushes ? Intrinsic::nvvm_div_approx_ftz_f
                                         : Intrinsic::nvvm_div_approx_f,
                                 {Dividend, Divisor});
}

/// Passes \p Operand through assembly that only copies it.
static void hideFromLLVM(Use &Operand, IRBuilder<> &Builder) {
  Type *T = Operand->getType();
  if (!(T->isFloatTy() || T->isDoubleTy()) ||
      operationOf(*Operand).starts_with("mov."))
    return;
  Operand.set(
      assemble(T->isFloatTy() ? "mov.b32" : "mov.b64", Operand, Builder));
}

void fixApproximations(Function &F) {
  bool Flushes = flushesDenormals(F);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<FPMathOperator>(I))
      continue;
    IRBuilder<> Builder(&I);
    Builder.setFastMathFlags(I.getFastMathFlags());
    Value *Fixed = nullptr;
    if (I.getOpcode() == Instruction::FDiv || isDivision(I))
      Fixed = fixDivision(I, Builder, Flushes);
    else if (operationOf(I) == "llvm.sqrt.f32" && I.hasApproxFunc())
      Fixed =
          Builder.CreateIntrinsic(Flushes ? Intrinsic::nvvm_sqrt_approx_ftz_f
                                          : Intrinsic::nvvm_sqrt_approx_f,
                                  I.getOperand(0));
    else if (isFoldedByLLVM(I))
      hideFromLLVM(I.getOperandUse(0), Builder);
    if (Fixed) {
      I.replaceAllUsesWith(Fixed);
      I.eraseFromParent();
    }
  }
}

void hideOperand(Use &Operand, Value *Zero) {
  IRBuilder<> Builder(cast<Instruction>(Operand.getUser()));
  Type *T = Operand->getType();
  unsigned Bits = T->getPrimitiveSizeInBits();
  Type *Raw = Builder.getIntNTy(Bits);
  // Instructions on doubles may read only the high half.
  Value *Mask = Builder.CreateZExtOrTrunc(Zero, Raw);
  if (Bits == 64)
    Mask = Builder.CreateOr(Mask, Builder.CreateShl(Mask, 32));
  Operand.set(Builder.CreateBitCast(
      Builder.CreateXor(Builder.CreateBitCast(Operand, Raw), Mask), T));
}

static bool isReciprocal(const Value &V) {
  return operationOf(V).contains("rcp.approx") || isDivision(V);
}

/// ptxas takes the reciprocal of a reciprocal for the number itself.
static bool mayBeReciprocal(const Value *V, unsigned Depth = 4) {
  if (!isa<PHINode, SelectInst, UnaryOperator>(V))
    return isReciprocal(*V);
  return Depth &&
         any_of(cast<User>(V)->operand_values(), [&](const Value *From) {
           return mayBeReciprocal(From, Depth - 1);
         });
}

static bool couldBeFolded(const Use &Operand, const MaybeConstant &Known) {
  const auto &I = *cast<Instruction>(Operand.getUser());
  // The back end would make one instruction of this.
  if (I.getOpcode() == Instruction::FDiv)
    return match(I.getOperand(0), m_FPOne()) && isRoot(*Operand);
  const auto *Call = dyn_cast<CallInst>(&I);
  unsigned Bits = Operand->getType()->getPrimitiveSizeInBits();
  // ptxas folds none for doubles. An integer in assembly may have to be a
  // literal.
  if (!Call || !isApproximate(I) || (Bits != 16 && Bits != 32) ||
      (isa<ConstantInt>(Operand) && Call->isInlineAsm() &&
       cast<InlineAsm>(Call->getCalledOperand())
           ->getConstraintString()
           .contains('n')) ||
      (isDivision(I) && Operand.getOperandNo() == 0))
    return false;
  return Known(Operand) || (isReciprocal(I) && mayBeReciprocal(Operand));
}

void hideFromPtxas(Function &F) {
  MaybeConstant Known(F, /*WithFacts=*/false);
  SmallVector<Use *> Operands;
  for (Instruction &I : instructions(F))
    for (Use &Operand : I.operands())
      if (couldBeFolded(Operand, Known))
        Operands.push_back(&Operand);
  if (Operands.empty())
    return;
  // A variable would do too, but a program may have no constant memory left.
  BasicBlock &Entry = F.getEntryBlock();
  IRBuilder<> Builder(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  Value *Zero = Builder.CreateLShr(
      Builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_nsmid, {}), 31);
  for (Use *Operand : Operands)
    hideOperand(*Operand, Zero);
}

} // namespace jitspec
