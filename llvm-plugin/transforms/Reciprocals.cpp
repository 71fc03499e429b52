// Two thirds of a division of doubles go into the divisor's reciprocal, which
// ptxas computes every time, even for a constant. With y = 1/d, rounded,
//
//   q = x * y;  r = fma(-d, q, x);  fma(r, y, q)
//
// is x/d, rounded, unless something overflows or underflows (Brisebarre, Muller
// and Raina, "Accelerating correctly rounded floating-point division when the
// divisor is known in advance", 2004, theorem 2). So the division remains for
// the cases in which x, d or the result is very large, very small or no number.

#include "Reciprocals.h"
#include "SharedDivisors.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace jitspec {

/// Whether 2^-895 <= |V| < 2^1017. The high half is compared as a float, which
/// takes one cheap instruction: that of a larger double is a NaN.
static Value *isModerate(IRBuilder<> &Builder, Value *V) {
  Value *High = Builder.CreateBitCast(
      Builder.CreateTrunc(
          Builder.CreateLShr(Builder.CreateBitCast(V, Builder.getInt64Ty()),
                             32),
          Builder.getInt32Ty()),
      Builder.getFloatTy());
  auto *Least = ConstantFP::get(Builder.getFloatTy(), 0x1p-111);
  if (const auto *Known = dyn_cast<ConstantFP>(High))
    return Builder.getInt1(abs(Known->getValue()) >=
                           cast<ConstantFP>(Least)->getValue());
  return Builder.CreateFCmpOGE(
      Builder.CreateUnaryIntrinsic(Intrinsic::fabs, High), Least);
}

/// A NaN, which no quotient survives, unless the divisor is moderate.
static Value *reciprocalAt(Instruction *Place, Value *Divisor) {
  IRBuilder<> Builder(Place);
  Type *T = Divisor->getType();
  Value *Inverse = Builder.CreateFDiv(ConstantFP::get(T, 1), Divisor);
  return Builder.CreateSelect(isModerate(Builder, Divisor), Inverse,
                              ConstantFP::getNaN(T));
}

static void addFastPath(Instruction &Division, Value *Inverse) {
  Value *X = Division.getOperand(0), *D = Division.getOperand(1);
  IRBuilder<> Builder(&Division);
  Value *Guess = Builder.CreateFMul(X, Inverse);
  Value *Rest = Builder.CreateFMA(Builder.CreateFNeg(D), Guess, X);
  Value *Quotient = Builder.CreateFMA(Rest, Inverse, Guess);
  Value *DividendFits = isModerate(Builder, X);
  Value *Holds = Builder.CreateAnd(DividendFits, isModerate(Builder, Quotient));
  keepAsSlowPath(Division, Holds, Quotient);
}

static bool isCandidate(Instruction &I) {
  using namespace PatternMatch;
  if (I.getOpcode() != Instruction::FDiv || !I.getType()->isDoubleTy() ||
      match(I.getOperand(0), m_FPOne()))
    return false;
  const auto *Known = dyn_cast<ConstantFP>(I.getOperand(1));
  return Known ? Known->getValue().isNormal() : !isa<Constant>(I.getOperand(1));
}

bool useReciprocals(Function &Kernel) {
  SmallVector<std::pair<Instruction *, Value *>> Work;
  for (const SharedDivisor &Shared : findSharedDivisors(Kernel, isCandidate)) {
    Value *Inverse = reciprocalAt(Shared.Place, Shared.divisor());
    for (Instruction *Division : Shared.Divisions)
      Work.emplace_back(Division, Inverse);
  }
  for (auto [Division, Inverse] : Work)
    addFastPath(*Division, Inverse);
  return !Work.empty();
}

} // namespace jitspec
