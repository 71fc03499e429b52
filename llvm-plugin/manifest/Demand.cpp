// Folding a value costs a compile and a variant for each value seen, so the
// runtime folds only those that matter. Instructions that get cheaper with a
// constant operand (loop exits, divisions, branches, multiplications in an
// address, calls of libdevice) demand that operand, and the demand flows back
// to the parameters through all that does not depend on memory.

#include "Demand.h"
#include "Cells.h"
#include "DeviceModule.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace jitspec {

// Each is multiplied by the depth of the loop it is in, plus one.
static constexpr uint32_t LoopBoundWeight = 100, DivisorWeight = 80,
                          BranchWeight = 20, StrideWeight = 20,
                          ExpensiveWeight = 4, PlainWeight = 1, MaxScale = 4;

static Demand role(Role R, uint32_t Weight) {
  return {Weight, static_cast<uint8_t>(1U << static_cast<unsigned>(R)), 0};
}

static Demand use(uint8_t Uses) { return {0, 0, Uses}; }

bool Demand::merge(const Demand &Other) {
  bool Grows =
      Other.Weight > Weight || (Other.Roles & ~Roles) || (Other.Uses & ~Uses);
  Weight = std::max(Weight, Other.Weight);
  Roles |= Other.Roles;
  Uses |= Other.Uses;
  return Grows;
}

static bool yieldsData(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    if (mayReadSize(*Load))
      return false;
    const Value *Object = getUnderlyingObject(Load->getPointerOperand(), 0);
    if (const auto *Param = dyn_cast<Argument>(Object))
      return !Param->hasByValAttr();
    const auto *Variable = dyn_cast<GlobalVariable>(Object);
    return !Variable || !Variable->isConstant();
  }
  if (const auto *Call = dyn_cast<CallBase>(&I))
    if (Call->getCalledFunction() && isLibdevice(*Call->getCalledFunction()))
      return false;
  return I.mayReadOrWriteMemory();
}

void DemandAnalysis::findData(const Function &Kernel) {
  SmallVector<const Value *> Work;
  for (const Instruction &I : instructions(Kernel))
    if (yieldsData(I))
      Work.push_back(&I);
  while (!Work.empty())
    if (const Value *V = Work.pop_back_val(); Data.insert(V).second)
      append_range(Work, V->users());
}

void DemandAnalysis::add(const Value *V, Demand D) {
  if (isa<Instruction, Argument>(V) && Demands[V].merge(D))
    if (const auto *I = dyn_cast<Instruction>(V))
      Pending.push_back(I);
}

static bool usesHandle(const CallBase &Call) {
  StringRef Text = Call.getCalledOperand()->getName();
  if (const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    Text = Asm->getAsmString();
  else if (!Text.starts_with("llvm.nvvm."))
    return false;
  return any_of(ArrayRef<StringLiteral>{"tex.", "tld4.", "txq.", "suld.",
                                        "sust.", "sured.", "suq."},
                [&](StringRef Opcode) { return Text.contains(Opcode); });
}

void DemandAnalysis::seedCall(const CallBase &Call, uint32_t Scale) {
  if (Call.isLifetimeStartOrEnd() || isa<AssumeInst>(Call))
    return;
  if (const auto *Block = dyn_cast<MemIntrinsic>(&Call))
    add(Block->getLength(), role(Role::LoopBound, LoopBoundWeight * Scale));
  bool Cheap = isa<IntrinsicInst>(Call) || Call.isInlineAsm();
  bool Addresses =
      Call.isInlineAsm() &&
      cast<InlineAsm>(Call.getCalledOperand())->getAsmString().contains('[');
  for (const Value *Arg : Call.args()) {
    bool Wide = Arg->getType()->isIntegerTy(64);
    if (Wide && usesHandle(Call))
      add(Arg, use(Demand::Handle));
    else if (Arg->getType()->isPointerTy() || (Wide && Addresses))
      add(Arg, use(Demand::Dereferenced));
    else if (!Cheap || Scale > 1)
      add(Arg, role(Role::Arithmetic,
                    Cheap ? PlainWeight : ExpensiveWeight * Scale));
  }
}

void DemandAnalysis::seed(const Instruction &I, const LoopInfo &Loops) {
  const Loop *L = Loops.getLoopFor(I.getParent());
  uint32_t Scale = std::min(MaxScale, L ? L->getLoopDepth() + 1 : 1);
  switch (I.getOpcode()) {
  case Instruction::Br:
  case Instruction::Switch:
    if (L && L->isLoopExiting(I.getParent()))
      return add(I.getOperand(0),
                 role(Role::LoopBound, LoopBoundWeight * (Scale - 1)));
    [[fallthrough]];
  case Instruction::Select:
    return add(I.getOperand(0), role(Role::Branch, BranchWeight * Scale));
  case Instruction::SDiv:
  case Instruction::UDiv:
  case Instruction::SRem:
  case Instruction::URem:
    add(I.getOperand(0), role(Role::Arithmetic, PlainWeight));
    return add(I.getOperand(1), role(Role::Divisor, DivisorWeight * Scale));
  case Instruction::FDiv:
  case Instruction::FRem:
    add(I.getOperand(0), role(Role::Arithmetic, PlainWeight));
    return add(I.getOperand(1),
               role(Role::Arithmetic, ExpensiveWeight * Scale));
  case Instruction::GetElementPtr:
    for (const Value *Index : drop_begin(I.operands())) {
      add(Index, use(Demand::Index));
      add(Index, role(Role::Arithmetic, PlainWeight));
    }
    return;
  case Instruction::Store:
    // A pointer that goes into a local array will be read again.
    if (I.getOperand(0)->getType()->isPointerTy() &&
        isa<AllocaInst>(getUnderlyingObject(I.getOperand(1))))
      add(I.getOperand(0), use(Demand::Dereferenced));
    return add(I.getOperand(1), use(Demand::Dereferenced));
  case Instruction::Load:
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg:
    return add(I.getOperand(0), use(Demand::Dereferenced));
  case Instruction::Call:
    return seedCall(cast<CallBase>(I), Scale);
  default:
    // An instruction takes a parameter as cheaply as a constant, so this pays
    // only where identities such as x * 1 can save work again and again.
    if (L && isa<BinaryOperator, CmpInst>(I))
      for (const Value *Operand : I.operands())
        if (!Operand->getType()->isPointerTy())
          add(Operand, role(Role::Arithmetic, PlainWeight));
  }
}

void DemandAnalysis::propagate(const Instruction &I) {
  Demand D = Demands.lookup(&I);
  if (isa<LoadInst>(I))
    return;
  // A known operand can settle a condition even if the other is data.
  bool Logic = I.getType()->isIntegerTy(1) && !isa<CmpInst>(I);
  Demand Passed = Data.contains(&I) && !Logic ? Demand() : D;
  Passed.Uses = isa<CallBase, CmpInst>(I) ? 0 : D.Uses;

  bool Scales =
      I.getOpcode() == Instruction::Mul || I.getOpcode() == Instruction::Shl;
  if (Scales && Passed.Uses)
    Passed.merge(role(Role::Stride, StrideWeight));
  // Only a term of full width can be the base of an address.
  if ((Passed.Uses & Demand::Dereferenced) &&
      (Scales || isa<ZExtInst, SExtInst>(I)))
    Passed.Uses = Demand::Index;

  if (isa<GetElementPtrInst>(I))
    return add(I.getOperand(0), use(Passed.Uses));
  // Whether it is null is all that a fact says about a pointer's value.
  bool TestsNull =
      isa<ICmpInst>(I) && any_of(I.operands(), IsaPred<ConstantPointerNull>);
  for (const Value *Operand : drop_begin(I.operands(), isa<SelectInst>(I))) {
    bool Opaque = Operand->getType()->isPointerTy() &&
                  !I.getType()->isPointerTy() && !TestsNull;
    add(Operand, Opaque ? use(Passed.Uses) : Passed);
  }
  if (isa<SelectInst>(I) && Logic)
    add(I.getOperand(0), Passed);
}

DemandAnalysis::DemandAnalysis(const Function &Kernel, const LoopInfo &Loops) {
  findData(Kernel);
  for (const Instruction &I : instructions(Kernel))
    seed(I, Loops);
  while (!Pending.empty()) {
    const Instruction *I = Pending.back();
    Pending.pop_back();
    propagate(*I);
  }
}

} // namespace jitspec
