// Folding IEEE operations is exact, but an approximate instruction, such as
// those inside powf and __sinf, gives other bits on the GPU than LLVM or ptxas
// compute for a constant operand. Where denormals are flushed, even x * 1 is
// not x. Such operands are passed through an xor with a zero that no compiler
// can see, because the host could change it.

#include "ExactMath.h"
#include "DeviceModule.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace jitspec {

/// If no such float can become a constant, no result of arithmetic can.
static bool entersArithmetic(const Use &Operand) {
  return Operand->getType()->getScalarType()->isFloatTy() &&
         !isa<BinaryOperator>(Operand) &&
         isa<BinaryOperator, FCmpInst, FPExtInst, IntrinsicInst>(
             Operand.getUser());
}

static bool isApproximate(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return I.getOpcode() == Instruction::FRem ||
           (I.getOpcode() == Instruction::FDiv && I.hasApproxFunc());
  StringRef Text = Call->getCalledOperand()->getName();
  if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    Text = Asm->getAsmString();
  else if (!Call->getIntrinsicID())
    return false;
  return Text.contains(".approx") || Text.contains("div.full") ||
         Text.starts_with("llvm.exp2.") ||
         (isa<FPMathOperator>(I) && I.hasApproxFunc());
}

static void shield(Use &Operand) {
  auto *By = cast<Instruction>(Operand.getUser());
  Type *T = Operand->getType();
  if (isa<Constant>(Operand) || !T->getPrimitiveSizeInBits())
    return;
  Module &M = *By->getModule();
  IRBuilder<> Builder(By);
  Type *Word = Builder.getInt32Ty();
  Constant *Zero = M.getOrInsertGlobal("__jitspec_zero", Word, [&] {
    return new GlobalVariable(M, Word, /*isConstant=*/true,
                              GlobalValue::ExternalLinkage, Builder.getInt32(0),
                              "__jitspec_zero", nullptr,
                              GlobalValue::NotThreadLocal, ConstantSpace,
                              /*isExternallyInitialized=*/true);
  });
  // Instructions on doubles may read only the high half.
  unsigned Bits = T->getPrimitiveSizeInBits();
  Type *Raw = Builder.getIntNTy(Bits);
  Value *Mask = Builder.CreateZExtOrTrunc(Builder.CreateLoad(Word, Zero), Raw);
  if (Bits == 64)
    Mask = Builder.CreateOr(Mask, Builder.CreateShl(Mask, 32));
  Operand.set(Builder.CreateBitCast(
      Builder.CreateXor(Builder.CreateBitCast(Operand, Raw), Mask), T));
}

void shieldApproximations(Module &M) {
  for (Function &F : M) {
    bool Flushes =
        F.getDenormalMode(APFloat::IEEEsingle()) != DenormalMode::getIEEE();
    for (Instruction &I : instructions(F))
      for (Use &Operand : I.operands())
        if (isApproximate(I) || (Flushes && entersArithmetic(Operand)))
          shield(Operand);
  }
}

} // namespace jitspec
