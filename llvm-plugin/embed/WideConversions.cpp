#include "WideConversions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

/// Converts the leading 64 bits, and scales. Their lowest bit also says whether
/// any bit was dropped, so the one rounding is right.
static Value *fromUnsigned(IRBuilder<> &B, Value *Number, Type *To) {
  Type *Wide = Number->getType(), *Half = B.getInt64Ty();
  Value *High = B.CreateTrunc(B.CreateLShr(Number, 64), Half);
  Value *Shift =
      B.CreateSub(B.getInt64(64),
                  B.CreateBinaryIntrinsic(Intrinsic::ctlz, High, B.getFalse()));
  Value *WideShift = B.CreateZExt(Shift, Wide);
  Value *Leading = B.CreateLShr(Number, WideShift);
  Value *Dropped = B.CreateICmpNE(B.CreateShl(Leading, WideShift), Number);
  Value *Rounded = B.CreateUIToFP(
      B.CreateOr(B.CreateTrunc(Leading, Half), B.CreateZExt(Dropped, Half)),
      To);

  constexpr unsigned DoubleBias = 1023, DoubleFractionBits = 52;
  Value *Scale =
      B.CreateBitCast(B.CreateShl(B.CreateAdd(Shift, B.getInt64(DoubleBias)),
                                  DoubleFractionBits),
                      B.getDoubleTy());
  return B.CreateFMul(Rounded, B.CreateFPCast(Scale, To));
}

/// Both halves are exact. A number that does not fit saturates.
static Value *toUnsigned(IRBuilder<> &B, Value *Real, Type *Wide) {
  Type *Double = B.getDoubleTy();
  auto Truncate = [&](Value *V) {
    return B.CreateIntrinsic(B.getInt64Ty(), Intrinsic::fptoui_sat, V);
  };
  Real = B.CreateFPCast(Real, Double);
  Value *High = Truncate(B.CreateFMul(Real, ConstantFP::get(Double, 0x1p-64)));
  Value *Low = Truncate(B.CreateFMA(B.CreateUIToFP(High, Double),
                                    ConstantFP::get(Double, -0x1p64), Real));
  return B.CreateOr(B.CreateShl(B.CreateZExt(High, Wide), 64),
                    B.CreateZExt(Low, Wide));
}

static Value *expand(CastInst &Cast) {
  IRBuilder<> B(&Cast);
  Value *From = Cast.getOperand(0);
  Type *To = Cast.getDestTy();
  if (isa<UIToFPInst>(Cast))
    return fromUnsigned(B, B.CreateZExt(From, B.getInt128Ty()), To);
  if (isa<FPToUIInst>(Cast))
    return B.CreateTrunc(toUnsigned(B, From, B.getInt128Ty()), To);
  if (isa<SIToFPInst>(Cast)) {
    From = B.CreateSExt(From, B.getInt128Ty());
    Value *Size = fromUnsigned(
        B, B.CreateBinaryIntrinsic(Intrinsic::abs, From, B.getFalse()), To);
    return B.CreateSelect(B.CreateIsNeg(From), B.CreateFNeg(Size), Size);
  }
  Value *Size = toUnsigned(B, B.CreateUnaryIntrinsic(Intrinsic::fabs, From),
                           B.getInt128Ty());
  Value *IsNegative =
      B.CreateFCmpOLT(From, ConstantFP::getZero(From->getType()));
  return B.CreateTrunc(B.CreateSelect(IsNegative, B.CreateNeg(Size), Size), To);
}

/// LLVM expands those of more than 128 bits itself.
static bool isWideConversion(const Instruction &I) {
  auto IsWide = [](const Type *T) {
    return T->isIntegerTy() && T->getIntegerBitWidth() > 64 &&
           T->getIntegerBitWidth() <= 128;
  };
  return isa<UIToFPInst, SIToFPInst, FPToUIInst, FPToSIInst>(I) &&
         (IsWide(I.getType()) || IsWide(I.getOperand(0)->getType()));
}

void jitspec::expandWideConversions(Module &M) {
  if (!M.getTargetTriple().isNVPTX())
    return;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (isWideConversion(I)) {
        I.replaceAllUsesWith(expand(cast<CastInst>(I)));
        I.eraseFromParent();
      }
}
