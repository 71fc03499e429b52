// For numbers of 32 bits, with s = ceil(log2 d) and
// m = floor(2^32 (2^s - d) / d) + 1,
//
//   n / d = (n + (n * m >> 32)) >> s
//
// (Granlund and Montgomery, "Division by invariant integers using
// multiplication", 1994, section 4). Working out m costs a thread more than a
// dozen divisions save, so the variant has a table of it for small divisors.
// It thus keeps its parameters, and the divisor may be new in every launch.

#include "MultiplyDivisions.h"
#include "Parameters.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace jitspec {

static constexpr uint32_t LargestInTable = 4096;

namespace {
/// Each of 32 bits.
struct Magic {
  Value *Divisor, *Multiplier, *Shift;
};
} // namespace

/// Null if the module's constant memory has no room for it.
static GlobalVariable *makeTable(Module &M) {
  constexpr uint64_t Room = 32 << 10;
  uint64_t Used = 0;
  for (const GlobalVariable &V : M.globals())
    if (V.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_CONST)
      Used += M.getDataLayout().getTypeAllocSize(V.getValueType());
  if (Used > Room)
    return nullptr;
  std::vector<uint32_t> Multipliers;
  for (uint64_t D = 1; D <= LargestInTable; ++D)
    Multipliers.push_back(((PowerOf2Ceil(D) - D) << 32) / D + 1);
  Constant *All = ConstantDataArray::get(M.getContext(), Multipliers);
  return new GlobalVariable(
      M, All->getType(), /*isConstant=*/true, GlobalValue::InternalLinkage, All,
      "__jitspec_multipliers", nullptr, GlobalValue::NotThreadLocal,
      NVPTXAS::ADDRESS_SPACE_CONST);
}

static bool isSigned(const Instruction &I) {
  return is_contained({Instruction::SDiv, Instruction::SRem}, I.getOpcode());
}

/// That of the lowest integer is right too, if it is taken as unsigned.
static Value *magnitude(IRBuilder<> &Builder, Value *V) {
  return Builder.CreateBinaryIntrinsic(Intrinsic::abs, V, Builder.getFalse());
}

/// As early as \p Divisor is known, which need not be on the way to a division.
static Magic magicOf(Value *Divisor, bool Signed, Function &Kernel,
                     GlobalVariable &Table) {
  auto *Definition = dyn_cast<Instruction>(Divisor);
  BasicBlock::iterator Place =
      Definition ? std::next(Definition->getIterator())
                 : Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  IRBuilder<> Builder(&*Place);
  Type *Word = Builder.getInt32Ty(), *Long = Builder.getInt64Ty();
  Value *D = Builder.CreateFreeze(Divisor), *One = Builder.getInt32(1);
  D = Builder.CreateBinaryIntrinsic(Intrinsic::umax,
                                    Signed ? magnitude(Builder, D) : D, One);
  Value *Index = Builder.CreateSub(D, One);
  Value *Shift = Builder.CreateSub(
      Builder.getInt32(32), Builder.CreateBinaryIntrinsic(
                                Intrinsic::ctlz, Index, Builder.getFalse()));
  Instruction *Small = nullptr, *Large = nullptr;
  SplitBlockAndInsertIfThenElse(
      Builder.CreateICmpULT(Index, Builder.getInt32(LargestInTable)), Place,
      &Small, &Large);
  PHINode *Multiplier = PHINode::Create(Word, 2, "", Place);

  Builder.SetInsertPoint(Small);
  Multiplier->addIncoming(
      Builder.CreateLoad(Word, Builder.CreateInBoundsGEP(Word, &Table, Index)),
      Small->getParent());

  Builder.SetInsertPoint(Large);
  Value *WideD = Builder.CreateZExt(D, Long);
  Value *Power =
      Builder.CreateShl(Builder.getInt64(1), Builder.CreateZExt(Shift, Long));
  Value *Scaled = Builder.CreateShl(Builder.CreateSub(Power, WideD), 32);
  Value *Floor = Builder.CreateTrunc(Builder.CreateUDiv(Scaled, WideD), Word);
  Multiplier->addIncoming(Builder.CreateAdd(Floor, One), Large->getParent());
  return {D, Multiplier, Shift};
}

static Value *unsignedQuotient(IRBuilder<> &Builder, Value *N,
                               const Magic &By) {
  Value *High =
      Builder.CreateIntrinsic(Intrinsic::nvvm_mulhi_ui, {N, By.Multiplier});
  // The sum may have 33 bits.
  Value *Sum = Builder.CreateZExt(High, Builder.getInt64Ty());
  Sum = Builder.CreateAdd(Sum, Builder.CreateZExt(N, Sum->getType()));
  return Builder.CreateTrunc(
      Builder.CreateLShr(Sum, Builder.CreateZExt(By.Shift, Sum->getType())),
      N->getType());
}

/// By section 5, whose multiplier is that of section 4 without its last bit.
static Value *signedQuotient(IRBuilder<> &Builder, Value *N, const Magic &By) {
  Value *One = Builder.getInt32(1), *IsOne = Builder.CreateIsNull(By.Shift);
  Value *Half = Builder.CreateLShr(Builder.CreateSub(By.Multiplier, One), 1);
  Half = Builder.CreateAdd(Half, Builder.getInt32(0x80000001));
  Value *Multiplier = Builder.CreateSelect(IsOne, One, Half);
  Value *Shift =
      Builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, By.Shift, One);
  Value *High =
      Builder.CreateIntrinsic(Intrinsic::nvvm_mulhi_i, {N, Multiplier});
  Value *Floor = Builder.CreateAShr(Builder.CreateAdd(High, N), Shift);
  return Builder.CreateAdd(Floor, Builder.CreateLShr(N, 31));
}

static Value *multiply(Instruction &Division, const Magic &By) {
  IRBuilder<> Builder(&Division);
  Value *N = Builder.CreateFreeze(Division.getOperand(0));
  bool Signed = isSigned(Division);
  Value *Quotient =
      (Signed ? signedQuotient : unsignedQuotient)(Builder, N, By);
  if (is_contained({Instruction::SRem, Instruction::URem},
                   Division.getOpcode()))
    return Builder.CreateSub(N, Builder.CreateMul(Quotient, By.Divisor));
  if (!Signed)
    return Quotient;
  Value *Negated = Builder.CreateNeg(Quotient);
  return Builder.CreateSelect(Builder.CreateIsNeg(Division.getOperand(1)),
                              Negated, Quotient);
}

bool multiplyDivisions(Function &Kernel) {
  SmallVector<Instruction *> Divisions = divisionsByParameters(Kernel);
  erase_if(Divisions,
           [](Instruction *I) { return !I->getType()->isIntegerTy(32); });
  GlobalVariable *Table =
      Divisions.empty() ? nullptr : makeTable(*Kernel.getParent());
  if (!Table)
    return false;
  SmallVector<AllocaInst *> Locals;
  for (Instruction &I : Kernel.getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && Local->isStaticAlloca())
      Locals.push_back(Local);

  DenseMap<std::pair<Value *, unsigned>, Magic> Known;
  SmallVector<Value *> Results;
  for (Instruction *Division : Divisions) {
    Value *Divisor = Division->getOperand(1);
    if (auto *Frozen = dyn_cast<FreezeInst>(Divisor))
      Divisor = Frozen->getOperand(0);
    bool Signed = isSigned(*Division) &&
                  !isKnownNonNegative(Divisor, Kernel.getDataLayout());
    auto [Found, IsNew] = Known.try_emplace({Divisor, Signed});
    if (IsNew)
      Found->second = magicOf(Divisor, Signed, Kernel, *Table);
    Results.push_back(multiply(*Division, Found->second));
  }
  // Only now, as one of them may be the divisor of another.
  for (auto [Division, Result] : zip(Divisions, Results)) {
    Division->replaceAllUsesWith(Result);
    Division->eraseFromParent();
  }
  // Outside the first block they would be allocated as the kernel runs.
  for (AllocaInst *Local : reverse(Locals))
    if (Local != &Kernel.front().front())
      Local->moveBefore(Kernel.front().begin());
  return true;
}

} // namespace jitspec
