// For numbers of 32 bits, with s = ceil(log2 d) and
// m = floor(2^32 (2^s - d) / d) + 1,
//
//   n / d = (n + (n * m >> 32)) >> s
//
// (Granlund and Montgomery, "Division by invariant integers using
// multiplication", 1994, section 4). Each thread works out m and s once, so the
// kernel keeps its parameters and the divisor may be new in every launch.

#include "MultiplyDivisions.h"
#include "SharedDivisors.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace jitspec {

namespace {
/// Each of 32 bits.
struct Magic {
  Value *Divisor, *Multiplier, *Shift;
};
} // namespace

static bool isSigned(const Instruction &I) {
  return is_contained({Instruction::SDiv, Instruction::SRem}, I.getOpcode());
}

static bool isQuotient(const Instruction &I) {
  return is_contained({Instruction::SDiv, Instruction::UDiv}, I.getOpcode());
}

/// That of the lowest integer is right too, if it is taken as unsigned.
static Value *magnitude(IRBuilder<> &Builder, Value *V) {
  return Builder.CreateBinaryIntrinsic(Intrinsic::abs, V, Builder.getFalse());
}

static Magic magicAt(Instruction *Place, Value *Divisor, bool Signed) {
  IRBuilder<> Builder(Place);
  Type *Word = Builder.getInt32Ty(), *Real = Builder.getDoubleTy();
  Value *D = Builder.CreateTrunc(Builder.CreateFreeze(Divisor), Word);
  D = Signed ? magnitude(Builder, D) : D;
  Value *Zeros = Builder.CreateBinaryIntrinsic(
      Intrinsic::ctlz, Builder.CreateSub(D, Builder.getInt32(1)),
      Builder.getFalse());
  Value *Shift = Builder.CreateSub(Builder.getInt32(32), Zeros);
  Type *Long = Builder.getInt64Ty();
  Value *WideD = Builder.CreateZExt(D, Long);
  Value *Power =
      Builder.CreateShl(Builder.getInt64(1), Builder.CreateZExt(Shift, Long));
  Value *Scaled = Builder.CreateShl(Builder.CreateSub(Power, WideD), 32);

  // Doubles divide sooner than long integers, but may round up to the next one.
  Value *Exact = Builder.CreateUIToFP(Scaled, Real);
  Value *Guess = Builder.CreateFPToUI(
      Builder.CreateFDiv(Exact, Builder.CreateUIToFP(D, Real)), Word);
  Value *IsFloor = Builder.CreateICmpULE(
      Builder.CreateMul(Builder.CreateZExt(Guess, Long), WideD), Scaled);
  return {D, Builder.CreateAdd(Guess, Builder.CreateZExt(IsFloor, Word)),
          Shift};
}

/// The unsigned quotient or remainder, as \p Division asks.
static Value *divide(IRBuilder<> &Builder, const Instruction &Division,
                     Value *N, const Magic &By) {
  Type *Long = Builder.getInt64Ty();
  Value *WideN = Builder.CreateZExt(N, Long);
  Value *High = Builder.CreateLShr(
      Builder.CreateMul(WideN, Builder.CreateZExt(By.Multiplier, Long)), 32);
  Value *Quotient = nullptr;
  // The sum of such a magnitude fits in 32 bits, and its shift is below 32.
  if (isSigned(Division) && Division.getType() == N->getType()) {
    Quotient = Builder.CreateLShr(
        Builder.CreateAdd(Builder.CreateTrunc(High, N->getType()), N),
        By.Shift);
  } else {
    Value *Sum = Builder.CreateAdd(High, WideN);
    Quotient = Builder.CreateTrunc(
        Builder.CreateLShr(Sum, Builder.CreateZExt(By.Shift, Long)),
        N->getType());
  }
  return isQuotient(Division)
             ? Quotient
             : Builder.CreateSub(N, Builder.CreateMul(Quotient, By.Divisor));
}

static void replaceWord(Instruction &Division, const Magic &By) {
  IRBuilder<> Builder(&Division);
  Value *N = Builder.CreateFreeze(Division.getOperand(0));
  Value *Result = divide(Builder, Division,
                         isSigned(Division) ? magnitude(Builder, N) : N, By);
  if (isSigned(Division)) {
    Value *Sign =
        isQuotient(Division) ? Builder.CreateXor(N, Division.getOperand(1)) : N;
    Value *Negated = Builder.CreateNeg(Result);
    Result = Builder.CreateSelect(Builder.CreateIsNeg(Sign), Negated, Result);
  }
  Division.replaceAllUsesWith(Result);
  Division.eraseFromParent();
}

/// The division remains for operands that are negative or need their high half.
static void addFastPath(Instruction &Division, const Magic &By) {
  IRBuilder<> Builder(&Division);
  Value *N = Builder.CreateFreeze(Division.getOperand(0));
  Value *Low = Builder.CreateTrunc(N, Builder.getInt32Ty());
  Value *Quick =
      Builder.CreateZExt(divide(Builder, Division, Low, By), N->getType());
  Value *High =
      Builder.CreateLShr(Builder.CreateOr(N, Division.getOperand(1)), 32);
  keepAsSlowPath(Division, Builder.CreateIsNull(High), Quick);
}

bool multiplyDivisions(Function &Kernel) {
  auto NeedsMagnitude = [](Instruction *I) {
    return isSigned(*I) && I->getType()->isIntegerTy(32);
  };
  SmallVector<std::pair<Instruction *, Magic>> Work;
  for (bool Signed : {false, true})
    for (const SharedDivisor &Shared :
         findSharedDivisors(Kernel, [&](Instruction &I) {
           return I.isIntDivRem() && !isa<Constant>(I.getOperand(1)) &&
                  (I.getType()->isIntegerTy(32) ||
                   I.getType()->isIntegerTy(64)) &&
                  NeedsMagnitude(&I) == Signed;
         })) {
      Magic By = magicAt(Shared.Place, Shared.divisor(), Signed);
      for (Instruction *Division : Shared.Divisions)
        Work.emplace_back(Division, By);
    }
  for (auto &[Division, By] : Work)
    (Division->getType()->isIntegerTy(32) ? replaceWord
                                          : addFastPath)(*Division, By);
  return !Work.empty();
}

} // namespace jitspec
