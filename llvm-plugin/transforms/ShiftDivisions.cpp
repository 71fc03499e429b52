// A GPU divides integers in software, in some twenty instructions. A divisor
// that changes from launch to launch cannot be folded, but in sorts, scans,
// transforms and tables it is usually a power of two. If it is the same for all
// threads, testing for that costs a few instructions and no divergence.

#include "ShiftDivisions.h"
#include "Parameters.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace jitspec {

static void addFastPath(Instruction &Division) {
  unsigned Opcode = Division.getOpcode();
  bool Signed = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  Value *Divisor = Division.getOperand(1);
  Type *T = Division.getType();
  IRBuilder<> Builder(&Division);
  Value *Low = Builder.CreateSub(Divisor, ConstantInt::get(T, 1));
  Value *IsPower = Builder.CreateIsNull(Builder.CreateAnd(Divisor, Low));
  if (Signed)
    IsPower = Builder.CreateAnd(IsPower, Builder.CreateIsNotNeg(Divisor));
  Instruction *Fast = nullptr, *Slow = nullptr;
  SplitBlockAndInsertIfThenElse(IsPower, Division.getIterator(), &Fast, &Slow);
  PHINode *Result = PHINode::Create(T, 2, "", Division.getIterator());
  Division.replaceAllUsesWith(Result);
  Division.moveBefore(Slow->getIterator());

  // A signed division rounds toward zero, and a shift rounds down.
  Builder.SetInsertPoint(Fast);
  Value *Dividend = Builder.CreateFreeze(Division.getOperand(0));
  Value *Rounded = Dividend;
  if (Signed)
    Rounded = Builder.CreateAdd(
        Dividend,
        Builder.CreateAnd(
            Builder.CreateAShr(Dividend, T->getIntegerBitWidth() - 1), Low));
  Value *Quick = nullptr;
  if (Opcode == Instruction::SRem || Opcode == Instruction::URem)
    Quick = Builder.CreateSub(
        Dividend, Builder.CreateAnd(Rounded, Builder.CreateNot(Low)));
  else
    Quick = Builder.CreateBinOp(
        Signed ? Instruction::AShr : Instruction::LShr, Rounded,
        Builder.CreateUnaryIntrinsic(Intrinsic::ctpop, Low));
  Result->addIncoming(Quick, Fast->getParent());
  Result->addIncoming(&Division, Slow->getParent());
}

bool shiftDivisions(Function &Kernel) {
  SmallVector<Instruction *> Divisions = divisionsByParameters(Kernel);
  for (Instruction *Division : Divisions)
    addFastPath(*Division);
  return !Divisions.empty();
}

} // namespace jitspec
