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
#include "Bypass.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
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
  computeOnlyIf(Division, Builder.CreateNot(Holds), Quotient,
                MDBuilder(Division.getContext()).createUnlikelyBranchWeights());
}

/// Where the reciprocal for \p Divisions goes, or null if it would not repay.
static Instruction *findPlace(ArrayRef<Instruction *> Divisions,
                              const DominatorTree &Before,
                              const LoopInfo &Loops) {
  Value *Divisor = Divisions.front()->getOperand(1);
  if (const auto *Known = dyn_cast<ConstantFP>(Divisor))
    return Known->getValue().isNormal() ? Divisions.front() : nullptr;
  Instruction *Place = Divisions.front();
  for (Instruction *Division : Divisions)
    Place = Before.findNearestCommonDominator(Place, Division);
  bool Repays = Divisions.size() > (is_contained(Divisions, Place) ? 1 : 2);
  for (const Loop *L = Loops.getLoopFor(Place->getParent());
       L && L->isLoopInvariant(Divisor); L = L->getParentLoop()) {
    Place = Before[L->getHeader()]->getIDom()->getBlock()->getTerminator();
    Repays = true;
  }
  return Repays ? Place : nullptr;
}

bool useReciprocals(Function &Kernel) {
  using namespace PatternMatch;
  DominatorTree Before(Kernel);
  LoopInfo Loops(Before);
  MapVector<Value *, SmallVector<Instruction *>> ByDivisor;
  for (Instruction &I : instructions(Kernel))
    if (I.getOpcode() == Instruction::FDiv && I.getType()->isDoubleTy() &&
        !match(I.getOperand(0), m_FPOne()) &&
        Before.isReachableFromEntry(I.getParent()))
      ByDivisor[I.getOperand(1)].push_back(&I);

  SmallVector<std::pair<Instruction *, Value *>> Work;
  for (auto &[Divisor, Divisions] : ByDivisor)
    if (Instruction *Place = findPlace(Divisions, Before, Loops)) {
      Value *Inverse = reciprocalAt(Place, Divisor);
      for (Instruction *Division : Divisions)
        Work.emplace_back(Division, Inverse);
    }
  for (auto [Division, Inverse] : Work)
    addFastPath(*Division, Inverse);
  return !Work.empty();
}

} // namespace jitspec
