#include "Ranges.h"

using namespace llvm;

namespace jitspec {

using Op = Formula::Op;

Ranges::Ranges(const KernelInfo &Kernel, const Facts &F, FieldReader Read,
               Extent Block, Extent Grid)
    : Kernel(Kernel) {
  auto Input = [&](Op Kind, uint32_t Index) -> std::optional<uint64_t> {
    if (Kind == Op::Cell)
      return Index < Kernel.Cells.size() ? F.valueOf(Kernel.Cells[Index])
                                         : std::nullopt;
    if (Kind == Op::Field && Index < Kernel.Fields.size()) {
      const Field &Place = Kernel.Fields[Index];
      if (Read)
        return Read(Place);
      for (const FieldFact &Fact : F.Fields)
        if (Fact.Param == Place.Param && Fact.Offset == Place.Offset &&
            Fact.Size == Place.Size && Fact.isExact())
          return Fact.Bits;
    } else if (Kind != Op::Field && Index < 3) {
      Extent Size = Kind == Op::Block ? Block : Grid;
      if (uint32_t Known = std::array{Size.X, Size.Y, Size.Z}[Index])
        return Known;
    }
    Open = true;
    return std::nullopt;
  };
  const Footprint &Touched = Kernel.Touched;
  auto Values = Touched.Offsets.evaluate(Input);
  for (bool Written : {true, false})
    for (auto [Pointer, Step] : Touched.Bounds)
      if (is_contained(Touched.Written, Pointer) == Written &&
          !Values[Step].empty())
        Reaches.push_back({Pointer, Written, Values[Step]});
}

SmallVector<Ranges::Span, Footprint::MaxDistinctPointers>
Ranges::spans(FieldReader Read) const {
  SmallVector<Span, Footprint::MaxDistinctPointers> Spans;
  for (const Reach &R : Reaches) {
    __int128 Base = Read(Kernel.Fields[R.Pointer]);
    __int128 Begin = Base + R.Offsets.Low, End = Base + R.Offsets.High + 1;
    // From null, only an offset that is an address itself can reach memory.
    if (!Base && End <= UINT32_MAX)
      continue;
    if (Begin < 0 || End > UINT64_MAX)
      Begin = 0, End = UINT64_MAX;
    Spans.push_back({R.Pointer, R.Written, static_cast<uint64_t>(Begin),
                     static_cast<uint64_t>(End)});
  }
  return Spans;
}

std::optional<uint32_t> Ranges::findOverlap(FieldReader Read) const {
  SmallVector<Span, Footprint::MaxDistinctPointers> Spans = spans(Read);
  for (const Span *A = Spans.begin(); A != Spans.end() && A->Written; ++A)
    for (const Span *B = A + 1; B != Spans.end(); ++B)
      if (A->Begin < B->End && B->Begin < A->End)
        return B->Pointer;
  return std::nullopt;
}

} // namespace jitspec
