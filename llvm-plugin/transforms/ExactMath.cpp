// Earlier releases did not round once, and promised the same bits only under
// -ffp-contract=off. To keep that for their bitcode, the operands of
// approximate and of flushing instructions are passed through an xor with a
// zero that no compiler can see, because the host could change it.

#include "ExactMath.h"
#include "Approximations.h"
#include "DeviceModule.h"
#include "llvm/IR/IRBuilder.h"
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

static bool mayBeApproximate(const Instruction &I) {
  return isApproximate(I) ||
         ((I.getOpcode() == Instruction::FDiv || !operationOf(I).empty()) &&
          isa<FPMathOperator>(I) && I.hasApproxFunc());
}

static void shield(Use &Operand) {
  if (isa<Constant>(Operand) || !Operand->getType()->getPrimitiveSizeInBits())
    return;
  auto *By = cast<Instruction>(Operand.getUser());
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
  hideOperand(Operand, Builder.CreateLoad(Word, Zero));
}

void shieldApproximations(Module &M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      for (Use &Operand : I.operands())
        if (mayBeApproximate(I) ||
            (flushesDenormals(F) && entersArithmetic(Operand)))
          shield(Operand);
}

} // namespace jitspec
