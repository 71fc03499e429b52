// ptxas expands an exact division or root into a fast path and a subroutine for
// extreme operands, which takes several times as long. Zero is one of those,
// and fills most of a simulation whose medium is still at rest.

#include "SkipZeros.h"
#include "Approximations.h"
#include "Bypass.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace jitspec {

/// Neither test depends on whether denormals are flushed.
static void bypass(Instruction &I) {
  IRBuilder<> Builder(&I);
  Type *T = I.getType();
  unsigned Width = T->getScalarSizeInBits();
  APInt Sign = APInt::getSignMask(Width);
  auto BitsOf = [&](Value *V) {
    return Builder.CreateBitCast(V, Builder.getIntNTy(Width));
  };
  Value *Zero = BitsOf(I.getOperand(0));
  Value *IsZero = Builder.CreateIsNull(Builder.CreateAnd(Zero, ~Sign));
  if (!isa<CallInst>(I) || cast<CallInst>(I).arg_size() == 2) {
    Value *Divisor = I.getOperand(1);
    Value *Least = ConstantFP::get(
        T, APFloat::getSmallestNormalized(T->getFltSemantics()));
    IsZero = Builder.CreateAnd(
        IsZero,
        Builder.CreateFCmpOGE(
            Builder.CreateUnaryIntrinsic(Intrinsic::fabs, Divisor), Least));
    Zero = Builder.CreateAnd(Builder.CreateXor(Zero, BitsOf(Divisor)), Sign);
  }
  Zero = Builder.CreateBitCast(Zero, T);
  computeOnlyIf(I, Builder.CreateNot(Builder.CreateFreeze(IsZero)), Zero);
}

bool skipZeros(Function &F) {
  SmallVector<Instruction *> Work;
  for (Instruction &I : instructions(F))
    if (isSlowForZero(I))
      Work.push_back(&I);
  for (Instruction *I : Work)
    bypass(*I);
  return !Work.empty();
}

} // namespace jitspec
