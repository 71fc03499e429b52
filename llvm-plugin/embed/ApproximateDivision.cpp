#include "ApproximateDivision.h"
#include "DeviceModule.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace jitspec {

namespace {
enum class Division : uint8_t { Exact, Full, Approximate };
} // namespace

static cl::opt<Division>
    Chosen("jitspec-divide", cl::desc("How device code divides floats"),
           cl::init(Division::Exact),
           cl::values(clEnumValN(Division::Exact, "exact", "Correctly rounded"),
                      clEnumValN(Division::Full, "full", "Within 2 ulp"),
                      clEnumValN(Division::Approximate, "approx",
                                 "Within 2 ulp, for divisors up to 2^126")));

static void approximate(Instruction &Divide) {
  using namespace PatternMatch;
  Value *Dividend = Divide.getOperand(0), *Divisor = Divide.getOperand(1);
  // Rounding once makes div.approx or rcp.approx of this.
  if (Chosen == Division::Approximate || match(Dividend, m_FPOne())) {
    Divide.setHasApproxFunc(true);
    return;
  }
  // This becomes a multiply.
  if (const APFloat *Known = nullptr;
      match(Divisor, m_APFloat(Known)) && Known->getExactInverse(nullptr))
    return;
  bool Flushes = flushesDenormals(*Divide.getFunction());
  Divide.replaceAllUsesWith(IRBuilder<>(&Divide).CreateIntrinsic(
      Flushes ? Intrinsic::nvvm_div_full_ftz : Intrinsic::nvvm_div_full,
      {Dividend, Divisor}));
  Divide.eraseFromParent();
}

void approximateDivisions(Module &M) {
  if (Chosen == Division::Exact || !M.getTargetTriple().isNVPTX())
    return;
  for (Function &F : M) {
    // libdevice makes its own choices, as in __fdiv_rn.
    if (F.getName().starts_with("__nv_"))
      continue;
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (I.getOpcode() == Instruction::FDiv && I.getType()->isFloatTy())
        approximate(I);
  }
}

} // namespace jitspec
