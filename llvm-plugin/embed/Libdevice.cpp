#include "Libdevice.h"
#include "DeviceModule.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

static cl::opt<bool>
    AsNvcc("jitspec-libdevice-as-nvcc",
           cl::desc("Round the products in libdevice that nvcc rounds"));

/// LLVM fuses a product into a sum even if it is also used as it is. The two
/// uses then see different numbers, and powf is off by 30 ulp.
static bool hasMixedUses(const Instruction &Product) {
  auto IsSum = [](const User *U) {
    unsigned Opcode = cast<Instruction>(U)->getOpcode();
    return Opcode == Instruction::FAdd || Opcode == Instruction::FSub;
  };
  return any_of(Product.users(), IsSum) && !all_of(Product.users(), IsSum);
}

static void keepRounded(Instruction &Product) {
  bool Flushes = jitspec::flushesDenormals(*Product.getFunction());
  Intrinsic::ID Multiply = Product.getType()->isDoubleTy()
                               ? Intrinsic::nvvm_mul_rn_d
                           : Flushes ? Intrinsic::nvvm_mul_rn_ftz_f
                                     : Intrinsic::nvvm_mul_rn_f;
  Product.replaceAllUsesWith(IRBuilder<>(&Product).CreateIntrinsic(
      Multiply, {Product.getOperand(0), Product.getOperand(1)}));
  Product.eraseFromParent();
}

void jitspec::protectLibdevice(Module &M) {
  if (!M.getTargetTriple().isNVPTX())
    return;
  if (Function *Multiply = M.getFunction("__nv_mul24"))
    for (Instruction &I : instructions(*Multiply))
      I.dropPoisonGeneratingFlags();
  if (!AsNvcc)
    return;
  for (Function &F : make_filter_range(M, isLibdevice))
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (I.getOpcode() == Instruction::FMul && hasMixedUses(I))
        keepRounded(I);
}
