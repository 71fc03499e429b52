#include "CheckFacts.h"
#include "Errors.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace jitspec {

static Error checkField(const FieldFact &F, const KernelInfo &Kernel) {
  if (F.Param >= Kernel.ParamSizes.size())
    return makeError(formatv("there is no argument {0}: the kernel takes {1}",
                             F.Param, Kernel.ParamSizes.size()));
  auto Fail = [&](const Twine &Why) {
    return makeError("argument " + fieldName(F.Param, F.Offset) + " " + Why);
  };
  uint32_t ParamSize = Kernel.ParamSizes[F.Param];
  if (F.Size > 8 || !has_single_bit(F.Size))
    return Fail("must be given 1, 2, 4 or 8 bytes, not " + Twine(F.Size));
  if (uint64_t{F.Offset} + F.Size > ParamSize)
    return Fail("has no " + Twine(F.Size) + " bytes: the parameter has " +
                Twine(ParamSize));
  if ((F.Mask & ~FieldFact::fullMask(F.Size)) || (F.Bits & ~F.Mask))
    return Fail("is given bits outside its mask or its size");

  for (const Field &Known : Kernel.Fields) {
    if (Known.Param != F.Param || Known.Offset != F.Offset)
      continue;
    if (Known.Kind == FieldKind::Pointer && F.Bits)
      return Fail("is a pointer: only null and alignment can be facts");
    if (Known.Kind == FieldKind::Bool && F.Size == 1 && F.Bits > 1)
      return Fail("is a bool, which cannot be " + Twine(F.Bits));
  }
  return Error::success();
}

static Error checkGeometry(const Facts &F) {
  uint64_t Threads = 1;
  for (uint32_t Size : {F.Block.X, F.Block.Y, F.Block.Z})
    Threads *= std::clamp(Size, 1U, 1025U);
  if (Threads > 1024 || F.Block.Z > 64)
    return makeError(formatv("no GPU runs a block of {0},{1},{2}: the limits "
                             "are 1024 threads, and 64 in z",
                             F.Block.X, F.Block.Y, F.Block.Z));
  if (F.Grid.X > INT32_MAX || F.Grid.Y > UINT16_MAX || F.Grid.Z > UINT16_MAX)
    return makeError(
        formatv("no GPU runs a grid of {0},{1},{2}: the limits are "
                "2147483647,65535,65535",
                F.Grid.X, F.Grid.Y, F.Grid.Z));
  return Error::success();
}

bool canAssume(const Cell &C, const KernelInfo &Kernel, const Facts &F) {
  if (!C.canBeFact() || C.At.isConstant())
    return C.canBeFact();
  const Footprint &Touched = Kernel.Touched;
  std::optional<uint32_t> Pointer = Kernel.findField(C.At.Param, C.At.Member);
  return Pointer && is_contained(Touched.Read, *Pointer) &&
         (Touched.Restricted || (F.Distinct && Touched.boundsWrites() &&
                                 Touched.isBounded(*Pointer)));
}

Error checkFacts(const Facts &F, const KernelInfo &Kernel,
                 ArrayRef<VariableInfo> Variables) {
  for (auto [I, Fact] : enumerate(F.Fields)) {
    if (Error E = checkField(Fact, Kernel))
      return E;
    for (const FieldFact &Other : ArrayRef(F.Fields).take_front(I))
      if (Other.Param == Fact.Param && Other.Offset < Fact.Offset + Fact.Size &&
          Fact.Offset < Other.Offset + Other.Size)
        return makeError("two facts overlap in argument " + Twine(Fact.Param));
  }
  for (const ConstantFact &Fact : F.Constants) {
    const VariableInfo *V =
        std::ranges::find(Variables, Fact.Variable, &VariableInfo::Name);
    if (V == Variables.end() || !is_contained(Kernel.Variables, Fact.Variable))
      return makeError("the kernel uses no variable '" + Fact.Variable + "'");
    if (!V->Foldable)
      return makeError("the contents of '" + V->Name + "' cannot be a fact");
    if (V->Size != Fact.Contents.Bytes.size())
      return makeError(formatv("'{0}' has {1} bytes, not {2}", V->Name, V->Size,
                               Fact.Contents.Bytes.size()));
  }
  for (const MemoryFact &Fact : F.Memory)
    if (none_of(Kernel.Cells, [&](const Cell &C) {
          return C.At == Fact.At && C.Size == Fact.Contents.Bytes.size() &&
                 canAssume(C, Kernel, F);
        }))
      return makeError("the contents of " + describe(Fact.At) +
                       " cannot be a fact");
  if (F.Distinct &&
      !(F.ByBounds ? Kernel.Touched.boundedPart() : Kernel.Touched)
           .allowsDistinct())
    return makeError("distinct allocations cannot be a fact for this kernel");
  if (Kernel.DeclaredThreads && !(F.Block.empty() && F.Grid.empty()))
    return makeError("the kernel declares its own block size, so neither the "
                     "block nor the grid of a launch can be a fact");
  return checkGeometry(F);
}

} // namespace jitspec
