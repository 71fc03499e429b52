#include "AccessBounds.h"
#include "DeviceModule.h"
#include "Footprint.h"
#include "ValueBounds.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace jitspec {

using Node = ValueBounds::Node;
using Op = Formula::Op;

/// A launch whose sizes are no facts evaluates the formula.
static constexpr size_t MaxSteps = 1024;

/// How many bytes after the first one \p I touches, at most.
static Node restOfAccess(const Instruction &I, ValueBounds &Bounds) {
  if (const auto *Block = dyn_cast<MemIntrinsic>(&I)) {
    Node Size = Bounds.of(Block->getLength(), I.getParent());
    return Bounds.make(Op::Below, 64, Bounds.make(Op::ZeroExtend, 64, Size));
  }
  // libdevice's functions store one number at most.
  Type *T = isa<StoreInst>(I) ? I.getOperand(0)->getType() : I.getType();
  uint64_t Size = isa<CallInst>(I)
                      ? 8
                      : I.getDataLayout().getTypeStoreSize(T).getFixedValue();
  return Bounds.make(Op::Below, 64,
                     Bounds.make(Op::Number, 64, static_cast<int64_t>(Size)));
}

/// An offset that depends on data is as wide as its type for any launch. So
/// this tries a few small ones.
static SmallVector<bool> findUseful(const Formula &Offsets) {
  constexpr int64_t Far = int64_t{1} << 30;
  SmallVector<bool> Useful(Offsets.Steps.size());
  for (uint64_t Input : {2, 16, 128}) {
    auto Values = Offsets.evaluate([&](Op Kind, uint32_t) {
      return Kind == Op::Block ? std::min<uint64_t>(Input * 8, 256) : Input;
    });
    for (auto [Is, Value] : zip(Useful, Values))
      Is |= !Value.empty() && Value.Low > -Far && Value.High < Far;
  }
  return Useful;
}

/// Copies a step, and those that it needs, to \p To.
static uint32_t copyStep(const Formula &From, Node N, Formula &To,
                         DenseMap<Node, uint32_t> &Copies) {
  if (auto Known = Copies.find(N); Known != Copies.end())
    return Known->second;
  Formula::Step S = From.Steps[N];
  for (unsigned I = 0; I < S.arity(); ++I)
    S.Operands[I] = copyStep(From, S.Operands[I], To, Copies);
  To.Steps.push_back(S);
  return Copies[N] = To.Steps.size() - 1;
}

void boundAccesses(Function &Kernel, KernelInfo &Info) {
  Footprint &Touched = Info.Touched;
  if (Touched.Written.empty())
    return;
  ValueBounds Bounds(Kernel, Info);
  std::map<uint32_t, Node> Offsets;
  for (const Instruction &I : instructions(Kernel))
    for (const Use *Pointer : addressesOf(I))
      for (const Value *Object : objectsOf(*Pointer))
        if (std::optional<uint32_t> Field = pointerFieldOf(Object, Info)) {
          Node Start = Bounds.of(*Pointer, I.getParent());
          Node Bytes = Bounds.make(Op::Add, 64, Start, restOfAccess(I, Bounds));
          Node &All = Offsets.try_emplace(*Field, Bytes).first->second;
          All = Bounds.make(Op::Either, 64, All, Bytes);
        }
  if (Bounds.formula().Steps.size() > 16 * MaxSteps)
    return;

  SmallVector<bool> Useful = findUseful(Bounds.formula());
  DenseMap<Node, uint32_t> Copies;
  for (auto [Field, N] : Offsets)
    if (Useful[N])
      Touched.Bounds.push_back(
          {Field, copyStep(Bounds.formula(), N, Touched.Offsets, Copies)});
  if (Touched.Offsets.Steps.size() > MaxSteps) {
    Touched.Bounds.clear();
    Touched.Offsets = {};
  }
}

} // namespace jitspec
