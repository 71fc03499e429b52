#include "Facts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace jitspec {

static uint64_t numberIn(StringRef Bytes) {
  uint64_t Value = 0;
  std::memcpy(&Value, Bytes.data(), std::min(Bytes.size(), sizeof Value));
  return Value;
}

std::optional<uint64_t> Facts::valueOf(const Cell &C) const {
  auto Found = std::ranges::find(Memory, C.At, &MemoryFact::At);
  if (Found == Memory.end() || Found->Contents.Bytes.size() != C.Size)
    return std::nullopt;
  return numberIn(Found->Contents.Bytes);
}

static FieldKind kindOf(const FieldFact &Fact, const KernelInfo *Kernel) {
  if (Kernel)
    for (const Field &F : Kernel->Fields)
      if (F.Param == Fact.Param && F.Offset == Fact.Offset)
        return F.Kind;
  return FieldKind::Integer;
}

static void print(raw_ostream &OS, const FieldFact &F, FieldKind Kind) {
  OS << "arg" << fieldName(F.Param, F.Offset);
  uint64_t Free = ~F.Mask & FieldFact::fullMask(F.Size);
  if (F.isExact()) {
    if (Kind == FieldKind::Float && F.Size == 4)
      OS << format("=%g", bit_cast<float>(static_cast<uint32_t>(F.Bits)));
    else if (Kind == FieldKind::Float && F.Size == 8)
      OS << format("=%g", bit_cast<double>(F.Bits));
    else
      OS << '=' << SignExtend64(F.Bits, std::clamp(F.Size, 1U, 8U) * 8);
  } else if (F.Bits == 0 && isShiftedMask_64(Free)) {
    if (int Low = countr_zero(Free))
      OS << '%' << (uint64_t(1) << Low) << "=0";
    if (unsigned High = bit_width(Free); High < F.Size * 8)
      OS << (Free & 1 ? "" : ",") << "<2^" << High;
  } else {
    OS << '&' << format_hex(F.Mask, 0) << '=' << format_hex(F.Bits, 0);
  }
}

static std::string describe(const Extent &E) {
  auto Part = [](uint32_t N) { return N ? std::to_string(N) : "*"; };
  return Part(E.X) + ',' + Part(E.Y) + ',' + Part(E.Z);
}

std::string describe(const Facts &F, const KernelInfo *Kernel) {
  std::string Text;
  raw_string_ostream OS(Text);
  ListSeparator Space(" ");
  for (const FieldFact &Fact : F.Fields)
    print(OS << Space, Fact, kindOf(Fact, Kernel));
  if (!F.Block.empty())
    OS << Space << "block=" << describe(F.Block);
  if (!F.Grid.empty())
    OS << Space << "grid=" << describe(F.Grid);
  for (const ConstantFact &C : F.Constants)
    OS << Space << "constant=" << C.Variable;
  StringRef Named;
  for (const auto &[At, Contents] : F.Memory)
    if (!At.isConstant())
      OS << Space << describe(At) << '='
         << SignExtend64(numberIn(Contents.Bytes),
                         std::clamp<size_t>(Contents.Bytes.size(), 1, 8) * 8);
    else if (std::exchange(Named, At.Variable) != At.Variable)
      OS << Space << "constant=" << At.Variable;
  if (F.Distinct)
    OS << Space << "distinct";
  return Text.empty() ? "no facts" : Text;
}

} // namespace jitspec
