// To LLVM, (int)INFINITY, 1u << 32 and x / 0 are undefined. On the GPU the
// first two clamp and the third gives some value, and programs rely on that. A
// stock build cannot see such an operand, but a variant can, and would lose
// every store that follows. So these instructions get the GPU's meaning first.

#include "EdgeCases.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace jitspec {

static Value *clampedConversion(IRBuilder<> &Builder, Instruction &I) {
  static constexpr Intrinsic::ID Conversions[2][2][2] = {
      {{Intrinsic::nvvm_f2ui_rz, Intrinsic::nvvm_f2i_rz},
       {Intrinsic::nvvm_f2ull_rz, Intrinsic::nvvm_f2ll_rz}},
      {{Intrinsic::nvvm_d2ui_rz, Intrinsic::nvvm_d2i_rz},
       {Intrinsic::nvvm_d2ull_rz, Intrinsic::nvvm_d2ll_rz}}};
  Type *From = I.getOperand(0)->getType(), *To = I.getType();
  // CUDA promises no particular value for other types.
  if (!(From->isFloatTy() || From->isDoubleTy()) ||
      !(To->isIntegerTy(32) || To->isIntegerTy(64)))
    return Builder.CreateFreeze(Builder.Insert(I.clone()));
  return Builder.CreateIntrinsic(
      Conversions[From->isDoubleTy()][To->isIntegerTy(64)][isa<FPToSIInst>(I)],
      I.getOperand(0));
}

/// Returns what is to take the place of \p I, if anything.
static Value *define(Instruction &I) {
  IRBuilder<> Builder(&I);
  if (isa<FPToSIInst, FPToUIInst>(I))
    return isa<Constant>(I.getOperand(0)) ? nullptr
                                          : clampedConversion(Builder, I);
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    if (is_contained({Intrinsic::ctlz, Intrinsic::cttz},
                     Call->getIntrinsicID()))
      Call->setArgOperand(1, Builder.getFalse());
  if (!(I.isShift() || I.isIntDivRem()) || isa<Constant>(I.getOperand(1)))
    return nullptr;

  Value *Right = I.getOperand(1);
  auto Number = [&](uint64_t N) { return ConstantInt::get(I.getType(), N); };
  unsigned Width = I.getType()->getScalarSizeInBits();
  if (I.isLogicalShift())
    return Builder.CreateSelect(Builder.CreateICmpULT(Right, Number(Width)),
                                Builder.Insert(I.clone()), Number(0));
  I.setOperand(1, I.isShift() ? Builder.CreateBinaryIntrinsic(
                                    Intrinsic::umin, Right, Number(Width - 1))
                              : Builder.CreateBinaryIntrinsic(
                                    Intrinsic::umax, Right, Number(1)));
  I.dropPoisonGeneratingFlags();
  return nullptr;
}

void defineEdgeCases(Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (Value *Defined = define(I)) {
        I.replaceAllUsesWith(Defined);
        I.eraseFromParent();
      }
}

} // namespace jitspec
