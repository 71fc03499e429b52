// A field is a scalar parameter, or a scalar inside a by-value one. Padding
// holds garbage that would look like a value that keeps changing, so a load is
// cut along the members of the parameter's type, and only those are listed.

#include "Fields.h"
#include "Demand.h"
#include "Parameters.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include <map>

using namespace llvm;

namespace jitspec {
namespace {

/// An array that is indexed by a variable gives a field per element, up to
/// this.
constexpr uint64_t MaxElements = 32;

struct Reading {
  uint32_t Size = 0;
  FieldKind Kind = FieldKind::Integer;
  Demand Wanted;
};

class FieldCollector {
public:
  FieldCollector(const DataLayout &DL, const DemandAnalysis &Demands)
      : DL(DL), Demands(Demands) {}

  void addScalar(const Argument &Param, uint64_t Offset, Type *T,
                 const Value &Read);
  void addLoad(const LoadInst &Load);
  std::vector<Field> finish() const;

private:
  void addMembers(const Argument &Param, Type *T, uint64_t Start,
                  uint64_t Offset, const LoadInst &Load);
  uint64_t elementsFrom(Type *T, uint64_t Offset, uint64_t Stride) const;

  const DataLayout &DL;
  const DemandAnalysis &Demands;
  std::map<std::pair<uint32_t, uint32_t>, Reading> Readings;
};

} // namespace

static bool isBool(const Value &V) {
  if (V.getType()->isIntegerTy(1))
    return true;
  return V.getType()->isIntegerTy(8) && any_of(V.users(), [](const User *U) {
           return isa<TruncInst>(U) && U->getType()->isIntegerTy(1);
         });
}

void FieldCollector::addScalar(const Argument &Param, uint64_t Offset, Type *T,
                               const Value &Read) {
  uint64_t Size = DL.getTypeStoreSize(T);
  if (!(T->isIntOrPtrTy() || T->isFloatingPointTy()) || Size > 8 ||
      !isPowerOf2_64(Size) || Read.use_empty())
    return;
  Reading New{static_cast<uint32_t>(Size), FieldKind::Integer,
              Demands.of(Read)};
  if (T->isPointerTy()) {
    New.Kind = FieldKind::Pointer;
  } else if (T->isFloatingPointTy()) {
    New.Kind = FieldKind::Float;
  } else if (isBool(Read)) {
    New.Kind = FieldKind::Bool;
  } else if (Size == 8 && (New.Wanted.Uses & Demand::Dereferenced)) {
    New.Kind = FieldKind::Pointer;
    New.Wanted = {0, 0, New.Wanted.Uses};
  }
  Reading &Known =
      Readings.try_emplace({Param.getArgNo(), Offset}, New).first->second;
  Known.Wanted.merge(New.Wanted);
  if (New.Kind == FieldKind::Pointer && Known.Size == New.Size)
    Known.Kind = New.Kind;
}

/// Adds the members of \p T, which lies at \p Start, that \p Load reads when it
/// reads at \p Offset.
void FieldCollector::addMembers(const Argument &Param, Type *T, uint64_t Start,
                                uint64_t Offset, const LoadInst &Load) {
  uint64_t End = Start + DL.getTypeStoreSize(T);
  uint64_t LoadEnd = Offset + DL.getTypeStoreSize(Load.getType());
  if (End <= Offset || LoadEnd <= Start)
    return;
  bool Inside = Start <= Offset && LoadEnd <= End;
  if (auto *Struct = dyn_cast<StructType>(T)) {
    for (auto [I, Member] : enumerate(Struct->elements()))
      addMembers(Param, Member,
                 Start + DL.getStructLayout(Struct)->getElementOffset(I),
                 Offset, Load);
  } else if (!T->isArrayTy()) {
    // The load's own type is the better guide to a member of a union.
    if (Inside)
      addScalar(Param, Offset, Load.getType(), Load);
    else
      addScalar(Param, Start, T, Load);
  } else if (Type *Element = T->getArrayElementType();
             Element->isIntegerTy(8)) {
    // Clang spells padding this way too, but padding is only ever copied.
    Demand D = Demands.of(Load);
    if (Inside && (D.Weight || D.Uses))
      addScalar(Param, Offset, Load.getType(), Load);
  } else if (uint64_t Step = DL.getTypeAllocSize(Element)) {
    uint64_t At = Offset > Start ? Offset - (Offset - Start) % Step : Start;
    for (; At < std::min(End, LoadEnd); At += Step)
      addMembers(Param, Element, At, Offset, Load);
  }
}

/// How many elements, from the one at \p Offset on, the array with that stride
/// in \p T has.
uint64_t FieldCollector::elementsFrom(Type *T, uint64_t Offset,
                                      uint64_t Stride) const {
  if (Offset >= DL.getTypeAllocSize(T))
    return 0;
  if (auto *Struct = dyn_cast<StructType>(T)) {
    const StructLayout *Layout = DL.getStructLayout(Struct);
    unsigned I = Layout->getElementContainingOffset(Offset);
    return elementsFrom(Struct->getElementType(I),
                        Offset - Layout->getElementOffset(I), Stride);
  }
  if (!T->isArrayTy())
    return 0;
  uint64_t Step = DL.getTypeAllocSize(T->getArrayElementType());
  if (Step == Stride)
    return T->getArrayNumElements() - Offset / Step;
  return elementsFrom(T->getArrayElementType(), Offset % Step, Stride);
}

void FieldCollector::addLoad(const LoadInst &Load) {
  SmallMapVector<Value *, APInt, 4> Indices;
  APInt Fixed(64, 0);
  const Value *Base = Load.getPointerOperand();
  while (const auto *GEP = dyn_cast<GEPOperator>(Base)) {
    if (GEP->getPointerAddressSpace() ||
        !GEP->collectOffset(DL, 64, Indices, Fixed))
      return;
    Base = GEP->getPointerOperand();
  }
  const auto *Param = dyn_cast<Argument>(Base);
  if (!Param || !Param->hasByValAttr() || Fixed.isNegative())
    return;

  Type *T = Param->getParamByValType();
  SmallVector<uint64_t> Offsets{Fixed.getZExtValue()};
  for (auto &[Index, Scale] : Indices) {
    uint64_t Stride = Scale.getZExtValue();
    uint64_t Count = elementsFrom(T, Fixed.getZExtValue(), Stride);
    if (!Count || Count * Offsets.size() > MaxElements)
      return;
    for (size_t I = 0, N = Offsets.size(); I < N * (Count - 1); ++I)
      Offsets.push_back(Offsets[I] + Stride);
  }
  for (uint64_t Offset : Offsets)
    addMembers(*Param, T, 0, Offset, Load);
}

std::vector<Field> FieldCollector::finish() const {
  std::vector<Field> Fields;
  for (const auto &[Place, R] : Readings) {
    auto [Param, Offset] = Place;
    bool Overlaps = !Fields.empty() && Fields.back().Param == Param &&
                    Fields.back().Offset + Fields.back().Size > Offset;
    if (Overlaps)
      continue;
    Field &F = Fields.emplace_back(Field{Param, Offset, R.Size, R.Kind});
    if (R.Wanted.Uses & Demand::Handle)
      continue;
    F.Weight = R.Wanted.Weight;
    for (size_t I = 0; I < enumNames(Role()).size(); ++I)
      if (R.Wanted.Roles >> I & 1)
        F.Roles.push_back(static_cast<Role>(I));
    if (F.Roles.size() > 1)
      erase(F.Roles, Role::Arithmetic);
  }
  return Fields;
}

/// Knowing an index's range can settle a comparison, and little else.
static uint32_t weightOfRange(Demand D) {
  constexpr uint32_t Most = 20;
  constexpr unsigned Compared = 1U << static_cast<unsigned>(Role::Branch) |
                                1U << static_cast<unsigned>(Role::LoopBound);
  return D.Roles & Compared ? std::min(D.Weight, Most) : 0;
}

void describeFields(Function &Kernel, KernelInfo &Info) {
  DominatorTree Dominators(Kernel);
  LoopInfo Loops(Dominators);
  DemandAnalysis Demands(Kernel, Loops);
  FieldCollector Collector(Kernel.getDataLayout(), Demands);
  for (const Argument &Param : Kernel.args()) {
    Info.ParamSizes.push_back(parameterSize(Param));
    if (!Param.hasByValAttr())
      Collector.addScalar(Param, 0, Param.getType(), Param);
  }
  for (const Instruction &I : instructions(Kernel)) {
    if (const auto *Load = dyn_cast<LoadInst>(&I))
      Collector.addLoad(*Load);
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    StringRef Name = Call ? Call->getCalledOperand()->getName() : "";
    if (!Name.consume_front("llvm.nvvm.read.ptx.sreg."))
      continue;
    bool IsExtent = Name.consume_front("n");
    if (!Name.starts_with("tid.") && !Name.starts_with("ctaid."))
      continue;
    uint32_t &Weight =
        Name.starts_with("tid.") ? Info.BlockWeight : Info.GridWeight;
    Demand D = Demands.of(I);
    Weight = std::max(Weight, IsExtent ? D.Weight : weightOfRange(D));
  }
  Info.Fields = Collector.finish();
  Info.HasLoops = !Loops.empty();
}

} // namespace jitspec
