// Facts are what a variant assumes about its launches.

#ifndef JITSPEC_FORMAT_FACTS_H
#define JITSPEC_FORMAT_FACTS_H

#include "Manifest.h"
#include <cstring>

namespace jitspec {

/// A scalar of 1, 2, 4 or 8 bytes in the arguments of a launch.
inline uint64_t readField(void *const *Arguments, uint32_t Param,
                          uint32_t Offset, uint32_t Size) {
  const char *Bytes = static_cast<const char *>(Arguments[Param]) + Offset;
  auto Load = [Bytes](auto Value) -> uint64_t {
    std::memcpy(&Value, Bytes, sizeof Value);
    return Value;
  };
  return Size == 8   ? Load(uint64_t())
         : Size == 4 ? Load(uint32_t())
         : Size == 2 ? Load(uint16_t())
                     : Load(uint8_t());
}

/// (field & Mask) == Bits. One form serves an exact value (every bit),
/// alignment and divisibility (low bits are 0) and a range (high bits are 0).
struct FieldFact {
  uint32_t Param = 0, Offset = 0, Size = 0;
  uint64_t Mask = 0, Bits = 0;

  static constexpr uint64_t fullMask(uint32_t Size) {
    return Size >= 8 ? ~uint64_t(0) : (uint64_t(1) << Size * 8) - 1;
  }
  bool isExact() const { return Mask == fullMask(Size); }
  /// It must have passed checkFacts for the kernel that takes \p Arguments.
  bool holds(void *const *Arguments) const {
    return (readField(Arguments, Param, Offset, Size) & Mask) == Bits;
  }
  auto operator<=>(const FieldFact &) const = default;
};

/// A block or grid size. As a fact, 0 stands for an unknown extent.
struct Extent {
  uint32_t X = 0, Y = 0, Z = 0;

  bool empty() const { return !X && !Y && !Z; }
  /// As a fact: whether every extent is known.
  bool isKnown() const { return X && Y && Z; }
  uint64_t product() const { return uint64_t{X} * Y * Z; }
  /// As a fact: whether it holds for a launch of that size.
  bool admits(const Extent &Size) const {
    return (!X || X == Size.X) && (!Y || Y == Size.Y) && (!Z || Z == Size.Z);
  }
  auto operator<=>(const Extent &) const = default;
};

/// What a cell holds. The variant tests this itself, and runs the generic code
/// if it is not so.
struct MemoryFact {
  Location At;
  Blob Contents;
  auto operator<=>(const MemoryFact &) const = default;
};

/// Nothing in the code tests this, so it is only for saved kernels.
struct ConstantFact {
  std::string Variable;
  Blob Contents; ///< All of it.
  auto operator<=>(const ConstantFact &) const = default;
};

struct Facts {
  std::vector<FieldFact> Fields; ///< Sorted by parameter, then offset.
  Extent Block, Grid;
  std::vector<ConstantFact> Constants;
  std::vector<MemoryFact> Memory; ///< Sorted by location.
  /// Nothing that is touched through a written pointer of the footprint is
  /// touched through another.
  bool Distinct = false;
  /// Distinct is about the pointers that have bounds, and proven by those.
  /// Otherwise it is about all, and rests on a promise to a saved kernel.
  bool ByBounds = false;

  /// The contents of a cell of at most 8 bytes, if they are a fact.
  std::optional<uint64_t> valueOf(const Cell &C) const;

  bool empty() const { return *this == Facts(); }
  auto operator<=>(const Facts &) const = default;
};

/// For people: "arg1=64 arg2+8=0.5 arg0%16=0 block=128,1,1". Without \p Kernel,
/// floats show as integers.
std::string describe(const Facts &F, const KernelInfo *Kernel = nullptr);

template <class IO> void mapRecord(IO &Map, FieldFact &F) {
  Map("param", F.Param);
  Map("offset", F.Offset);
  Map("size", F.Size);
  Map("mask", F.Mask);
  Map("bits", F.Bits);
}

template <class IO> void mapRecord(IO &Map, Extent &E) {
  Map("x", E.X);
  Map("y", E.Y);
  Map("z", E.Z);
}

template <class IO> void mapRecord(IO &Map, ConstantFact &C) {
  Map("variable", C.Variable);
  Map("contents", C.Contents);
}

template <class IO> void mapRecord(IO &Map, MemoryFact &M) {
  mapRecord(Map, M.At);
  Map("contents", M.Contents);
}

template <class IO> void mapRecord(IO &Map, Facts &F) {
  Map("fields", F.Fields);
  Map("block", F.Block);
  Map("grid", F.Grid);
  Map("constants", F.Constants);
  Map("memory", F.Memory);
  Map("distinct", F.Distinct);
  Map("by_bounds", F.ByBounds);
}

} // namespace jitspec

#endif
