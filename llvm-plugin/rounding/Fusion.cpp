#include "Fusion.h"
#include "DeviceModule.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace jitspec {

namespace {

/// An operation that may be fused.
struct Operation {
  unsigned Opcode = 0;
  StringRef Half; ///< Such as "f16x2", if it is in assembly.
};

/// An operand of a sum that is a product, or the negation of one.
struct Term {
  Instruction *Product = nullptr;
  bool Negated = false;
};

} // namespace

static Operation ofAssembly(const Value &V) {
  static const Regex Form(R"(^\{ ?(add|sub|mul)\.(b?f16(x2)?) \$0,\$1,\$2;[ )"
                          "\n"
                          R"(]*\}[ )"
                          "\n"
                          "]*$");
  const auto *Call = dyn_cast<CallInst>(&V);
  SmallVector<StringRef, 4> Parts;
  if (!Call || !Call->isInlineAsm() || Call->arg_size() != 2 ||
      Call->mayWriteToMemory() || !Form.match(operationOf(V), &Parts))
    return {};
  return {Parts[1] == "add"   ? Instruction::FAdd
          : Parts[1] == "sub" ? Instruction::FSub
                              : Instruction::FMul,
          Parts[2]};
}

bool isFusableAssembly(const Instruction &I) { return ofAssembly(I).Opcode; }

static Operation classify(const Value &V) {
  const auto *I = dyn_cast<BinaryOperator>(&V);
  if (isa_and_nonnull<FPMathOperator>(I) && I->hasAllowContract())
    return {I->getOpcode()};
  return ofAssembly(V);
}

static Term termOf(Instruction &Sum, unsigned Index, const LoopInfo &Loops) {
  using namespace PatternMatch;
  Operation Outer = classify(Sum);
  Value *Operand = Sum.getOperand(Index);
  bool Negated = match(Operand, m_FNeg(m_Value(Operand)));
  Operation Inner = classify(*Operand);
  auto *Product = dyn_cast<Instruction>(Operand);
  if (Inner.Opcode != Instruction::FMul || Inner.Half != Outer.Half ||
      Loops.getLoopFor(Product->getParent()) !=
          Loops.getLoopFor(Sum.getParent()))
    return {};
  // Elsewhere its factors would stay live, and the product too.
  if (Product->getParent() != Sum.getParent() && !Product->hasOneUse())
    return {};
  return {Product, Negated != (Index && Outer.Opcode == Instruction::FSub)};
}

/// Whether the optimizer is likely to compute \p V before the loop.
static bool isInvariant(const Value *V, const Loop &L, unsigned Depth = 4) {
  const auto *I = dyn_cast<Instruction>(V);
  return L.isLoopInvariant(V) ||
         (Depth && !isa<PHINode, CallBase>(I) &&
          all_of(I->operand_values(), [&](const Value *Operand) {
            return isInvariant(Operand, L, Depth - 1);
          }));
}

static Value *emitFma(Instruction &Sum, Term T, Value *Addend, bool Subtracts) {
  IRBuilder<> Builder(&Sum);
  Value *A = T.Product->getOperand(0), *B = T.Product->getOperand(1);
  std::string Half = classify(Sum).Half.str();
  if (Half.empty())
    return Builder.CreateFMA(T.Negated ? Builder.CreateFNeg(A) : A, B,
                             Subtracts ? Builder.CreateFNeg(Addend) : Addend);

  Type *Bits = Sum.getType();
  auto Emit = [&](StringRef Opcode, ArrayRef<Value *> Operands) {
    std::string Register = Bits->isIntegerTy(16) ? "h" : "r";
    std::string Text = Opcode.str() + Half + " $0",
                Constraints = "=" + Register;
    for (size_t I = 1; I <= Operands.size(); ++I) {
      Text += ",$" + std::to_string(I);
      Constraints += "," + Register;
    }
    auto *Signature = FunctionType::get(
        Bits, SmallVector<Type *>(Operands.size(), Bits), /*isVarArg=*/false);
    CallInst *Call = Builder.CreateCall(
        InlineAsm::get(Signature, Text + ";", Constraints, false), Operands);
    Call->setAttributes(cast<CallInst>(Sum).getAttributes());
    return Call;
  };
  return Emit("fma.rn.", {T.Negated ? Emit("neg.", A) : A, B,
                          Subtracts ? Emit("neg.", Addend) : Addend});
}

/// Of two products it takes the one that saves more, and else the first, as
/// LLVM's and nvcc's back ends do.
static Value *fuseSum(Instruction &Sum, const LoopInfo &Loops) {
  const Loop *L = Loops.getLoopFor(Sum.getParent());
  auto Cost = [&](Term T) {
    return std::pair(L && isInvariant(T.Product, *L), T.Product->getNumUses());
  };
  Term Left = termOf(Sum, 0, Loops), Right = termOf(Sum, 1, Loops);
  if (Right.Product && (!Left.Product || Cost(Right) < Cost(Left)))
    return emitFma(Sum, Right, Sum.getOperand(0), /*Subtracts=*/false);
  return Left.Product ? emitFma(Sum, Left, Sum.getOperand(1),
                                classify(Sum).Opcode == Instruction::FSub)
                      : nullptr;
}

static void roundAssembly(CallInst &Call) {
  static const Regex Unrounded(R"((^|[^[:alnum:]_.])(add|sub|mul))"
                               R"(((\.ftz)?(\.sat)?\.b?f(16|32|64)))");
  auto *Asm = cast<InlineAsm>(Call.getCalledOperand());
  std::string Text = Asm->getAsmString().str();
  while (Unrounded.match(Text))
    Text = Unrounded.sub(R"(\1\2.rn\3)", Text);
  Call.setCalledOperand(InlineAsm::get(Asm->getFunctionType(), Text,
                                       Asm->getConstraintString(),
                                       Asm->hasSideEffects()));
}

void fuse(Function &F, bool InAssembly) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  SmallVector<WeakTrackingVH> Fused;
  for (Instruction &I : instructions(F)) {
    Operation Kind = classify(I);
    Value *Fma = nullptr;
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->getIntrinsicID() == Intrinsic::fmuladd)
      Fma = IRBuilder<>(&I).CreateFMA(I.getOperand(0), I.getOperand(1),
                                      I.getOperand(2));
    else if ((Kind.Opcode == Instruction::FAdd ||
              Kind.Opcode == Instruction::FSub) &&
             (InAssembly || Kind.Half.empty()))
      Fma = fuseSum(I, Loops);
    if (Fma) {
      I.replaceAllUsesWith(Fma);
      Fused.push_back(&I);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Fused);

  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm())
      roundAssembly(*Call);
}

} // namespace jitspec
