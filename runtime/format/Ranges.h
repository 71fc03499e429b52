// The addresses that a launch can touch, from the bounds of its kernel's
// footprint. This is arithmetic alone, so it holds wherever the memory came
// from, and for a pointer that lies outside its array.

#ifndef JITSPEC_FORMAT_RANGES_H
#define JITSPEC_FORMAT_RANGES_H

#include "Facts.h"

namespace jitspec {

class Ranges {
public:
  using FieldReader = llvm::function_ref<uint64_t(const Field &)>;

  /// For every launch with the facts \p F.
  Ranges(const KernelInfo &Kernel, const Facts &F)
      : Ranges(Kernel, F, {}, F.Block, F.Grid) {}
  /// For one of them.
  Ranges(const KernelInfo &Kernel, const Facts &F, FieldReader Read,
         Extent Block, Extent Grid);

  /// Whether knowing more of the launch could make them narrower.
  bool isOpen() const { return Open; }

  struct Span {
    uint32_t Pointer; ///< An index into KernelInfo::Fields.
    bool Written;
    uint64_t Begin, End;
  };
  /// Leaves out the pointers that are null or not used. Written ones come
  /// first.
  llvm::SmallVector<Span, Footprint::MaxDistinctPointers>
  spans(FieldReader Read) const;

  /// The first pointer whose span overlaps that of a written one.
  std::optional<uint32_t> findOverlap(FieldReader Read) const;

private:
  struct Reach {
    uint32_t Pointer;
    bool Written;
    Interval Offsets;
  };
  const KernelInfo &Kernel;
  llvm::SmallVector<Reach, 8> Reaches;
  bool Open = false;
};

} // namespace jitspec

#endif
