#include "FactChooser.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace jitspec {

static constexpr size_t FewValues = 4, FewExtents = 8;
static constexpr uint32_t Extent::*Axes[] = {&Extent::X, &Extent::Y,
                                             &Extent::Z};

/// Of a pointer, only whether it is null can be assumed.
static uint64_t identity(const Field &F, uint64_t Bits) {
  return F.Kind == FieldKind::Pointer ? Bits != 0 : Bits;
}

static uint64_t identity(const MemoryFact &C) {
  return xxh3_64bits(StringRef(C.Contents.Bytes));
}

static bool steersCode(const Field &F) {
  return F.Kind == FieldKind::Pointer ||
         any_of(F.Roles, [](Role R) { return R != Role::Arithmetic; });
}

FactChooser::FactChooser(const KernelInfo &Kernel, bool Patient)
    : Kernel(Kernel), Patient(Patient), Fields(Kernel.Fields.size()) {
  // An untimed policy pays for every value before it learns that they change.
  for (History &H : concat<History>(Block, Grid))
    H.IsExtent = Patient;
  for (const Cell &C : Kernel.Cells)
    Cells[C.At];
}

void FactChooser::History::add(uint64_t Value) {
  ++Count;
  if (Values.size() <= FewExtents)
    Values.insert(Value);
}

/// Calls \p Visit with the history and the value of all that \p F holds whole.
template <class Self, class Fn>
void FactChooser::forEachAssumed(Self &Chooser, const Facts &F, Fn Visit) {
  ArrayRef<Field> Known = Chooser.Kernel.Fields;
  for (const FieldFact &Fact : F.Fields) {
    const Field *Found = partition_point(Known, [&](const Field &K) {
      return std::tie(K.Param, K.Offset) < std::tie(Fact.Param, Fact.Offset);
    });
    if (Found != Known.end() && Fact.isExact())
      Visit(Chooser.Fields[Found - Known.begin()], identity(*Found, Fact.Bits));
  }
  for (auto [Index, Axis] : enumerate(Axes)) {
    if (F.Block.*Axis)
      Visit(Chooser.Block[Index], F.Block.*Axis);
    if (F.Grid.*Axis)
      Visit(Chooser.Grid[Index], F.Grid.*Axis);
  }
  for (const MemoryFact &C : F.Memory)
    if (auto Found = Chooser.Cells.find(C.At); Found != Chooser.Cells.end())
      Visit(Found->second, identity(C));
}

void FactChooser::watch(const Sample &S) {
  for (auto [H, Fact] : zip(Fields, S.Fields))
    H.Ones |= Fact.Bits;
  forEachAssumed(*this, S, [](History &H, uint64_t Value) { H.add(Value); });
}

void FactChooser::watch(ArrayRef<MemoryFact> Reading) {
  for (const MemoryFact &C : Reading) {
    CellHistory &H = Cells[C.At];
    H.add(identity(C));
    H.Repeats =
        std::exchange(H.Latest, C.Contents) == C.Contents ? H.Repeats + 1 : 1;
  }
}

void FactChooser::noteUnused(const Facts &F) {
  forEachAssumed(*this, F,
                 [](History &H, uint64_t Value) { H.Unused.insert(Value); });
}

bool FactChooser::keepsChanging(const History &H) const {
  size_t Seen = H.Values.size();
  if (Seen > (H.IsExtent ? FewExtents : FewValues) ||
      (Patient && Seen > 1 && Seen * 2 > H.Count))
    return true;
  bool NewThisRun = Seen > 0 && none_of(H.Values, [&](uint64_t Value) {
                      return H.Unused.contains(Value);
                    });
  return NewThisRun && H.Unused.size() >= (H.Count < 4 ? 1 : 2);
}

bool FactChooser::isWorthAssuming(const History &H, bool MaySplit) const {
  return !keepsChanging(H) && (MaySplit || H.Values.size() == 1);
}

FieldFact FactChooser::chooseField(size_t Index, FieldFact Seen,
                                   bool Split) const {
  const Field &F = Kernel.Fields[Index];
  const History &H = Fields[Index];
  bool IsPointer = F.Kind == FieldKind::Pointer;
  // A bool that was never set may hold any byte, which is no value of it.
  bool IsValue = F.Kind != FieldKind::Bool || Seen.Bits <= 1;
  if (F.Weight && IsValue && !(IsPointer && Seen.Bits) &&
      isWorthAssuming(H, Split && steersCode(F)))
    return Seen;

  // Few, coarse steps, so that chance does not multiply variants.
  uint64_t Low = maskTrailingOnes<uint64_t>(std::min(countr_zero(H.Ones), 4));
  Seen.Mask = Seen.Bits = 0;
  if (IsPointer && Low >= 7)
    Seen.Mask = Low;
  if (F.Kind == FieldKind::Integer && F.Weight && F.Size >= 4 &&
      steersCode(F)) {
    uint64_t High =
        FieldFact::fullMask(F.Size) & ~maskTrailingOnes<uint64_t>(31);
    Seen.Mask = (H.Count >= 4 ? Low : 0) | (H.Ones & High ? 0 : High);
  }
  return Seen;
}

Facts FactChooser::choose(const Sample &S, bool Split) const {
  Facts Result;
  for (auto [Index, Seen] : enumerate(S.Fields))
    if (FieldFact Fact = chooseField(Index, Seen, Split);
        Fact.Mask && !is_contained(Kernel.CalledPointers, Index))
      Result.Fields.push_back(Fact);
  for (auto [Index, Axis] : enumerate(Axes)) {
    if (Kernel.DeclaredThreads)
      break;
    if (isWorthAssuming(Block[Index], Split && Kernel.BlockWeight))
      Result.Block.*Axis = S.Block.*Axis;
    if ((Kernel.GridWeight || Kernel.Mergeable) &&
        isWorthAssuming(Grid[Index], Split))
      Result.Grid.*Axis = S.Grid.*Axis;
  }
  return Result;
}

std::vector<MemoryFact> FactChooser::chooseMemory() const {
  // A launch does not show which of several values a cell holds. So one that
  // has changed is believed only when it has come to rest.
  constexpr uint64_t AtRest = 4;
  std::vector<MemoryFact> Steady;
  for (const auto &[At, H] : Cells)
    if (H.Count && !keepsChanging(H) && H.Repeats >= std::min(H.Count, AtRest))
      Steady.push_back({At, H.Latest});
  return Steady;
}

bool FactChooser::assumesChangingValue(const Facts &F) const {
  bool Changing = false;
  forEachAssumed(*this, F, [&](const History &H, uint64_t) {
    Changing |= keepsChanging(H);
  });
  return Changing;
}

} // namespace jitspec
