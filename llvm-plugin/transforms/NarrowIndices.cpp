// To LLVM a long integer is as cheap as a short one, but on a GPU it takes two
// registers, and two to four instructions for one. Programs count in size_t to
// be safe, and the facts about sizes and grids show that they need not.

#include "NarrowIndices.h"
#include "ScalarAnalyses.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace jitspec {

using namespace PatternMatch;

namespace {
struct Narrow {
  Instruction *Long;
  bool NeverWraps = false; ///< Then a constant in it can move into an address.
};
} // namespace

static SmallVector<Narrow> findNarrow(Function &Kernel) {
  ScalarAnalyses Known(Kernel);
  LazyValueInfo Guards(&Known.Assumptions, &Kernel.getDataLayout());

  SmallVector<Narrow> Found;
  for (Instruction &I : instructions(Kernel)) {
    auto Fits = [&](Value *V) {
      return V->getType()->isIntegerTy(64) &&
             Known.unsignedRange(V)
                     .intersectWith(
                         Guards.getConstantRange(V, &I, /*UndefAllowed=*/false))
                     .getActiveBits() <= 32;
    };
    auto IsShort = [](const APInt &Count) { return Count.ult(32); };
    if (!Known.Dominators.isReachableFromEntry(I.getParent()) ||
        (I.isShift() && !match(I.getOperand(1), m_CheckedInt(IsShort))))
      continue;
    switch (I.getOpcode()) {
    // The low half of these depends on the low halves alone.
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Mul:
    case Instruction::Shl:
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Xor:
    case Instruction::Select:
    case Instruction::PHI:
      if (Fits(&I))
        Found.push_back({&I, isa<OverflowingBinaryOperator>(I) &&
                                 all_of(I.operand_values(), Fits)});
      break;
    case Instruction::ICmp:
    case Instruction::LShr:
    case Instruction::UDiv:
    case Instruction::URem:
      if (all_of(I.operand_values(), Fits))
        Found.push_back({&I});
      break;
    default:
      break;
    }
  }
  return Found;
}

static Value *lowHalf(Value *V, Instruction *Place) {
  IRBuilder<> Builder(Place);
  Value *Short = nullptr;
  if (match(V, m_ZExtOrSExt(m_Value(Short))) &&
      Short->getType()->isIntegerTy(32))
    return Short;
  return V->getType()->isIntegerTy(64)
             ? Builder.CreateTrunc(V, Builder.getInt32Ty())
             : V;
}

bool narrowIndices(Function &Kernel) {
  SmallVector<Narrow> Found = findNarrow(Kernel);
  Type *Word = Type::getInt32Ty(Kernel.getContext());
  for (auto [I, NeverWraps] : Found) {
    I->dropPoisonGeneratingAnnotations();
    if (NeverWraps)
      I->setHasNoUnsignedWrap();
    if (auto *Test = dyn_cast<ICmpInst>(I)) {
      Test->setPredicate(Test->getUnsignedPredicate());
      continue;
    }
    auto *Extended = new ZExtInst(PoisonValue::get(Word), I->getType(), "",
                                  *I->getInsertionPointAfterDef());
    I->replaceAllUsesWith(Extended);
    I->mutateType(Word);
    Extended->setOperand(0, I);
  }
  for (auto [I, NeverWraps] : Found) {
    auto *Phi = dyn_cast<PHINode>(I);
    for (Use &Operand : I->operands()) {
      if (!Phi) {
        Operand = lowHalf(Operand, I);
        continue;
      }
      // A block may be listed twice, and must then give one value.
      BasicBlock *From = Phi->getIncomingBlock(Operand);
      Operand =
          lowHalf(Phi->getIncomingValueForBlock(From), From->getTerminator());
    }
  }
  return !Found.empty();
}

} // namespace jitspec
