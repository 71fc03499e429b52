#include "ValueBounds.h"
#include "Cells.h"
#include "DeviceModule.h"
#include "Parameters.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace jitspec {

using namespace PatternMatch;
using Node = ValueBounds::Node;

/// Past these, a value may be anything.
static constexpr unsigned MaxWork = 50'000, MaxDepth = 100;

ValueBounds::ValueBounds(Function &Kernel, const KernelInfo &Info)
    : Info(Info), Dominators(Kernel), Loops(Dominators) {}

Node ValueBounds::make(Op Kind, unsigned Width, int64_t A, int64_t B,
                       int64_t C) {
  if ((Kind == Op::Either && A == B) ||
      (Kind == Op::Resize && widthOf(A) == Width))
    return A;
  if (Kind == Op::Add && Result.Steps[A] == Formula::Step{Op::Number, 64})
    return B;
  Formula::Step S{Kind, static_cast<uint8_t>(Width), {A, B, C}};
  auto [Entry, New] = Nodes.try_emplace(S, Result.Steps.size());
  if (New)
    Result.Steps.push_back(S);
  return Entry->second;
}

/// A pointer stands for its offset. 0 if \p V is neither that nor an integer.
static unsigned bitsOf(const Value *V) {
  Type *T = V->getType();
  if (T->isIntegerTy() && T->getIntegerBitWidth() <= 64)
    return T->getIntegerBitWidth();
  return T->isPointerTy() ? 64 : 0;
}

Node ValueBounds::of(const Value *V, const BasicBlock *Block) {
  if (auto Known = Found.find({V, Block}); Known != Found.end())
    return Known->second;
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (!bitsOf(V) || ++Work > MaxWork || Depth > MaxDepth)
    return make(Op::Any, bitsOf(V) ? bitsOf(V) : 64);
  Node N = fromOperands(V, Block);
  if (isa<Instruction>(V) && !sourceOf(*V))
    N = narrow(N, V, knownIn(Block));
  return Found[{V, Block}] = N;
}

Node ValueBounds::fromOperands(const Value *V, const BasicBlock *Block) {
  unsigned Width = bitsOf(V);
  if (const auto *Number = dyn_cast<ConstantInt>(V))
    return make(Op::Number, Width, Number->getSExtValue());
  if (const auto *GEP = dyn_cast<GEPOperator>(V))
    return ofAddress(*GEP, Block);
  if (const auto *Phi = dyn_cast<PHINode>(V))
    return ofPhi(*Phi);
  if (const auto *Arithmetic = dyn_cast<BinaryOperator>(V))
    return ofArithmetic(*Arithmetic, Block);

  auto Operand = [&](unsigned I) {
    return of(cast<User>(V)->getOperand(I), Block);
  };
  if (const auto *Choice = dyn_cast<SelectInst>(V)) {
    auto Arm = [&](unsigned I) {
      Comparisons Known;
      addComparisons(Choice->getCondition(), I == 1, Block, Known);
      return narrow(Operand(I), Choice->getOperand(I), Known);
    };
    Node First = Arm(1);
    return make(Op::Either, Width, First, Arm(2));
  }
  if (isa<SExtInst, TruncInst, FreezeInst, AddrSpaceCastOperator>(V))
    return make(Op::Resize, Width, Operand(0));
  if (isa<ZExtInst>(V))
    return make(Op::ZeroExtend, Width, Operand(0));

  const auto *Call = dyn_cast<CallInst>(V);
  StringRef Name = Call ? Call->getCalledOperand()->getName() : "";
  if (!Name.consume_front("llvm.") && !Name.consume_front("__nv_"))
    return ofInput(V);
  Name = Name.split('.').first;
  Name.consume_front("ll");
  if (!is_contained({"min", "max", "smin", "smax", "umin"}, Name))
    return ofInput(V);
  Node A = Operand(0), B = Operand(1);
  if (Name == "umin")
    return compare(make(Op::Either, Width, A, B), CmpInst::ICMP_ULE, B);
  return make(Name.ends_with("min") ? Op::Least : Op::Greatest, Width, A, B);
}

Node ValueBounds::ofInput(const Value *V) {
  unsigned Width = bitsOf(V);
  // The caller has traced it to this, and to nothing that moves a pointer.
  if (V->getType()->isPointerTy())
    return isa<CallInst>(V) ? make(Op::Any, 64) : make(Op::Number, 64, 0);

  if (std::optional<ParameterPlace> Place = sourceOf(*V))
    if (auto Index = Info.findField(Place->Param->getArgNo(), Place->Offset);
        Index && Info.Fields[*Index].Size * 8 >= Width)
      return make(Op::Field, Width, *Index);

  if (const auto *Load = dyn_cast<LoadInst>(V))
    if (auto At = locationOf(*Load->getPointerOperand(), Load->getDataLayout()))
      for (auto [Index, C] : enumerate(Info.Cells))
        if (C.At == *At && C.Size * 8 == Width)
          return make(Op::Cell, Width, static_cast<int64_t>(Index));

  StringRef Name = operationOf(*V);
  if (!Name.consume_front("llvm.nvvm.read.ptx.sreg."))
    return make(Op::Any, Width);
  if (Name == "warpsize" || Name == "laneid") {
    Node Lanes = make(Op::Number, Width, 32);
    return Name == "laneid" ? make(Op::Below, Width, Lanes) : Lanes;
  }
  bool IsSize = Name.consume_front("n"), InBlock = Name.consume_front("tid.");
  if (Info.DeclaredThreads || !(InBlock || Name.consume_front("ctaid.")) ||
      Name == "w")
    return make(Op::Any, Width);
  Node Size = make(InBlock ? Op::Block : Op::Grid, Width, Name.front() - 'x');
  return IsSize ? Size : make(Op::Below, Width, Size);
}

Node ValueBounds::ofAddress(const GEPOperator &GEP, const BasicBlock *Block) {
  SmallMapVector<Value *, APInt, 4> Indices;
  APInt Fixed(64, 0);
  if (Block->getDataLayout().getIndexTypeSizeInBits(GEP.getType()) != 64 ||
      !GEP.collectOffset(Block->getDataLayout(), 64, Indices, Fixed))
    return make(Op::Any, 64);
  Node Sum = of(GEP.getPointerOperand(), Block);
  for (auto &[Index, Scale] : Indices) {
    Node Count = make(Op::Resize, 64, of(Index, Block));
    Node Size = make(Op::Number, 64, Scale.getSExtValue());
    Sum = make(Op::Add, 64, Sum, make(Op::Multiply, 64, Count, Size));
  }
  return make(Op::Add, 64, make(Op::Number, 64, Fixed.getSExtValue()), Sum);
}

Node ValueBounds::ofArithmetic(const BinaryOperator &I,
                               const BasicBlock *Block) {
  static const DenseMap<unsigned, Op> Kinds{
      {Instruction::Add, Op::Add},
      {Instruction::Sub, Op::Subtract},
      {Instruction::Mul, Op::Multiply},
      {Instruction::SDiv, Op::Divide},
      {Instruction::UDiv, Op::Divide},
      {Instruction::SRem, Op::Remainder},
      {Instruction::URem, Op::UnsignedRemainder},
      {Instruction::Shl, Op::ShiftLeft},
      {Instruction::AShr, Op::ShiftRight},
      {Instruction::LShr, Op::ShiftRight},
      {Instruction::And, Op::And},
      {Instruction::Or, Op::Or},
      {Instruction::Xor, Op::Or}};
  unsigned Width = bitsOf(&I), Opcode = I.getOpcode();
  const Value *Left = I.getOperand(0), *Right = I.getOperand(1);
  Node A = of(Left, Block), B = of(Right, Block);
  Node N = make(Kinds.at(Opcode), Width, A, B);
  if (Opcode == Instruction::UDiv || Opcode == Instruction::LShr)
    return make(Op::IfNatural, Width, N, make(Op::Least, Width, A, B));
  if (Opcode != Instruction::Sub)
    return N;
  // Where a >= b, a - b is not negative, unless it may wrap.
  for (const Comparison &C : knownIn(Block))
    if (C.Left == Left && C.Right == Right &&
        (C.Holds == CmpInst::ICMP_SGE || C.Holds == CmpInst::ICMP_SGT)) {
      Node Natural = make(Op::AtLeast, Width, N, make(Op::Number, Width, 0));
      return make(Op::IfNatural, Width, Natural, B);
    }
  return N;
}

Node ValueBounds::ofIncoming(const PHINode &Phi, unsigned Index) {
  const BasicBlock *From = Phi.getIncomingBlock(Index);
  const Value *V = Phi.getIncomingValue(Index);
  return narrow(of(V, From), V, knownOnEdge(From, Phi.getParent()));
}

std::optional<Node> ValueBounds::incrementOf(const PHINode &Phi,
                                             const Loop &L) {
  const BasicBlock *Latch = L.getLoopLatch();
  const Value *Next = Phi.getIncomingValueForBlock(Latch);
  if (const Value *By = nullptr;
      match(Next, m_c_Add(m_Specific(&Phi), m_Value(By))))
    return of(By, Latch);
  if (const Value *By = nullptr;
      match(Next, m_Sub(m_Specific(&Phi), m_Value(By)))) {
    Node Zero = make(Op::Number, bitsOf(By), 0);
    return make(Op::Subtract, bitsOf(By), Zero, of(By, Latch));
  }
  const auto *GEP = dyn_cast<GEPOperator>(Next);
  if (!GEP || GEP->getPointerOperand() != &Phi)
    return std::nullopt;
  SaveAndRestore Outer(Found);
  Found[{&Phi, Latch}] = make(Op::Number, 64, 0);
  return ofAddress(*GEP, Latch);
}

/// From the condition under which the loop goes on.
std::optional<Node> ValueBounds::counterOf(const PHINode &Phi, const Loop &L) {
  std::optional<Node> By = incrementOf(Phi, L);
  if (!By)
    return std::nullopt;
  unsigned Later = Phi.getBasicBlockIndex(L.getLoopLatch());
  Node First = ofIncoming(Phi, 1 - Later);
  return make(Op::Counter, bitsOf(&Phi), First, *By, ofIncoming(Phi, Later));
}

Node ValueBounds::ofPhi(const PHINode &Phi) {
  unsigned Width = bitsOf(&Phi);
  if (auto Known = Found.find({&Phi, nullptr}); Known != Found.end())
    return Known->second;
  const Loop *L = Loops.getLoopFor(Phi.getParent());
  bool Counts = L && L->getHeader() == Phi.getParent() && L->getLoopLatch() &&
                Phi.getNumIncomingValues() == 2;
  if (!Counts) {
    Found[{&Phi, nullptr}] = make(Op::Any, Width);
    Node N = ofIncoming(Phi, 0);
    for (unsigned I = 1; I < Phi.getNumIncomingValues(); ++I)
      N = make(Op::Either, Width, N, ofIncoming(Phi, I));
    return Found[{&Phi, nullptr}] = N;
  }

  unsigned Later = Phi.getBasicBlockIndex(L->getLoopLatch());
  Node First = ofIncoming(Phi, 1 - Later), N = 0;
  {
    // What is found while the phis may be anything is too wide to keep.
    SaveAndRestore Outer(Found);
    for (const PHINode &Other : Phi.getParent()->phis())
      Found[{&Other, nullptr}] = make(Op::Any, std::max(bitsOf(&Other), 1U));
    std::optional<Node> Own = counterOf(Phi, *L), By = incrementOf(Phi, *L);
    N = Own ? *Own : make(Op::Either, Width, First, ofIncoming(Phi, Later));
    // It takes one step for each of a counter that the loop tests.
    for (const PHINode &Other : Phi.getParent()->phis())
      if (By && &Other != &Phi)
        if (std::optional<Node> Trips = tripsBy(Other, *L)) {
          Node Count = make(Op::Resize, Width, *Trips);
          Node Moved = make(Op::Multiply, Width, Count, *By);
          N = make(Op::Equal, Width, N, make(Op::Add, Width, First, Moved));
        }
  }
  return Found[{&Phi, nullptr}] = N;
}

/// How many trips the loop has completed, by the progress of \p Phi.
std::optional<Node> ValueBounds::tripsBy(const PHINode &Phi, const Loop &L) {
  const Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
  auto Tests = [&](const Comparison &C) {
    return C.Left == &Phi || C.Left == Next ||
           match(C.Left, m_ZExtOrSExt(m_Specific(&Phi)));
  };
  if (!Phi.getType()->isIntegerTy() || !bitsOf(&Phi) ||
      (none_of(knownIn(L.getLoopLatch()), Tests) &&
       none_of(knownOnEdge(L.getLoopLatch(), L.getHeader()), Tests)))
    return std::nullopt;
  std::optional<Node> Counter = counterOf(Phi, L);
  if (!Counter)
    return std::nullopt;
  unsigned Width = bitsOf(&Phi);
  auto [First, By, Later] = Result.Steps[*Counter].Operands;
  Node Trips =
      make(Op::Divide, Width, make(Op::Subtract, Width, *Counter, First), By);
  // Any count at all if the counter may have wrapped. That sum then does too.
  Node Natural = make(Op::AtLeast, Width, Trips, make(Op::Number, Width, 0));
  Node Half = make(Op::Number, Width, maxIntN(Width) / 2);
  Node Proof = make(Op::Add, Width, Trips, Half);
  return make(Op::IfNatural, 64, make(Op::Resize, 64, Natural), Proof);
}

void ValueBounds::addComparisons(const Value *Condition, bool Is,
                                 const BasicBlock *From, Comparisons &Known) {
  const Value *A = nullptr, *B = nullptr;
  if (const auto *Test = dyn_cast<ICmpInst>(Condition)) {
    if (!Test->getOperand(0)->getType()->isIntegerTy() ||
        !bitsOf(Test->getOperand(0)))
      return;
    auto Holds = Is ? Test->getPredicate() : Test->getInversePredicate();
    A = Test->getOperand(0), B = Test->getOperand(1);
    Known.push_back({Holds, A, B, From});
    Known.push_back({CmpInst::getSwappedPredicate(Holds), B, A, From});
  } else if (match(Condition, m_Not(m_Value(A)))) {
    addComparisons(A, !Is, From, Known);
  } else if (Known.size() < MaxDepth &&
             (Is ? match(Condition, m_LogicalAnd(m_Value(A), m_Value(B)))
                 : match(Condition, m_LogicalOr(m_Value(A), m_Value(B))))) {
    addComparisons(A, Is, From, Known);
    addComparisons(B, Is, From, Known);
  }
}

ValueBounds::Comparisons ValueBounds::knownOnEdge(const BasicBlock *From,
                                                  const BasicBlock *To) {
  Comparisons Known;
  const auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
  if (Branch && Branch->isConditional() &&
      Branch->getSuccessor(0) != Branch->getSuccessor(1))
    addComparisons(Branch->getCondition(), Branch->getSuccessor(0) == To, From,
                   Known);
  return Known;
}

const ValueBounds::Comparisons &ValueBounds::knownIn(const BasicBlock *Block) {
  auto [Entry, New] = Conditions.try_emplace(Block);
  for (const DomTreeNode *Above = New ? Dominators[Block] : nullptr;
       Above && Entry->second.size() < MaxDepth; Above = Above->getIDom())
    if (const BasicBlock *From = Above->getBlock()->getSinglePredecessor())
      append_range(Entry->second, knownOnEdge(From, Above->getBlock()));
  return Entry->second;
}

Node ValueBounds::compare(Node N, CmpInst::Predicate Holds, Node Other) {
  static const DenseMap<unsigned, Op> Kinds{
      {CmpInst::ICMP_EQ, Op::Equal},
      {CmpInst::ICMP_NE, Op::Unequal},
      {CmpInst::ICMP_SLT, Op::Less},
      {CmpInst::ICMP_SLE, Op::AtMost},
      {CmpInst::ICMP_SGT, Op::Greater},
      {CmpInst::ICMP_SGE, Op::AtLeast},
      {CmpInst::ICMP_ULT, Op::UnsignedLess},
      {CmpInst::ICMP_ULE, Op::UnsignedAtMost}};
  unsigned Width = widthOf(N);
  if (auto Known = Kinds.find(Holds); Known != Kinds.end())
    return make(Known->second, Width, N, Other);
  // Greater without a sign is greater with one, unless either has the top bit.
  Node Signed = compare(N, ICmpInst::getSignedPredicate(Holds), Other);
  Node Proven =
      make(Op::IfNatural, Width, Signed, make(Op::Least, Width, N, Other));
  return make(Op::Equal, Width, N, Proven);
}

Node ValueBounds::narrow(Node N, const Value *V, const Comparisons &Known) {
  for (const Comparison &C : Known) {
    if (C.Left == V) {
      N = compare(N, C.Holds, of(C.Right, C.From));
    } else if (match(C.Left, m_ZExtOrSExt(m_Specific(V)))) {
      Node Wide = make(isa<ZExtInst>(C.Left) ? Op::ZeroExtend : Op::Resize,
                       bitsOf(C.Left), N);
      Wide = compare(Wide, C.Holds, of(C.Right, C.From));
      N = make(Op::Equal, widthOf(N), N, make(Op::Resize, widthOf(N), Wide));
    }
  }
  return N;
}

} // namespace jitspec
