#include "Guard.h"
#include "Driver.h"
#include "ForeignCode.h"
#include "StreamTracker.h"

using namespace llvm;

namespace jitspec {
namespace {

constexpr size_t MaxDistinctPointers = 16;

/// The allocations that a pointer may belong to.
struct Owners {
  uint64_t At = 0, Before = 0;

  bool overlaps(const Owners &Other) const {
    auto Has = [&](uint64_t ID) {
      return ID && (ID == Other.At || ID == Other.Before);
    };
    return Has(At) || Has(Before);
  }
};

struct Allocation {
  uint64_t ID = 0;
  CUdeviceptr Start = 0;
  int IsPlain = 0; ///< From cudaMalloc, so mapped at this address only.
};

Allocation findAllocation(CUdeviceptr Address) {
  Allocation A;
  CUpointer_attribute Names[] = {
      CU_POINTER_ATTRIBUTE_BUFFER_ID, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
      CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE};
  void *Values[] = {&A.ID, &A.Start, &A.IsPlain};
  if (driver().PointerGetAttributes(3, Names, Values, Address) != CUDA_SUCCESS)
    return {};
  return A;
}

std::optional<Owners> findOwners(CUdeviceptr Pointer) {
  if (!Pointer)
    return Owners();
  Allocation A = findAllocation(Pointer);
  if (!A.ID || !A.IsPlain)
    return std::nullopt;
  // The start of one allocation may also be the end of its neighbour.
  return Owners{A.ID, Pointer == A.Start ? findAllocation(Pointer - 1).ID : 0};
}

bool hasDistinctPointers(const Launch &L, const KernelInfo &Kernel) {
  size_t Written = Kernel.WrittenPointers.size();
  if (L.InGraph || !Written ||
      Written + Kernel.ReadPointers.size() > MaxDistinctPointers)
    return false;
  SmallVector<Owners, MaxDistinctPointers> Seen;
  for (uint32_t Index :
       concat<const uint32_t>(Kernel.WrittenPointers, Kernel.ReadPointers)) {
    std::optional<Owners> Own = findOwners(L.read(Kernel.Fields[Index]));
    if (!Own ||
        any_of(ArrayRef(Seen).take_front(Written),
               [&](const Owners &Other) { return Own->overlaps(Other); }))
      return false;
    Seen.push_back(*Own);
  }
  return true;
}

/// Whether a later cudaMemcpyToSymbol waits for the launch. If not, the kernel
/// may start after that write, and must see it.
bool precedesLaterWrites(const Launch &L) {
  // Asking a capturing stream for its flags would invalidate the capture.
  unsigned Flags = 0;
  return !L.InGraph && L.Stream != CU_STREAM_PER_THREAD &&
         (L.Stream == CU_STREAM_LEGACY ||
          (!CurrentStream(L.Stream).isCapturing() &&
           driver().StreamGetFlags(L.Stream, &Flags) == CUDA_SUCCESS &&
           !(Flags & CU_STREAM_NON_BLOCKING)));
}

bool matches(const Extent &Fact, const Extent &Actual) {
  return (!Fact.X || Fact.X == Actual.X) && (!Fact.Y || Fact.Y == Actual.Y) &&
         (!Fact.Z || Fact.Z == Actual.Z);
}

} // namespace

Sample takeSample(const Launch &L, const KernelInfo &Kernel,
                  Constants &Tracked) {
  Sample S{{}, L.Block, L.Grid};
  S.Fields.reserve(Kernel.Fields.size());
  for (const Field &F : Kernel.Fields)
    S.Fields.push_back(
        {F.Param, F.Offset, F.Size, FieldFact::fullMask(F.Size), L.read(F)});
  if (!Kernel.Variables.empty() && precedesLaterWrites(L))
    for (const std::string &Name : Kernel.Variables)
      if (std::optional<std::string> Contents = Tracked.contents(Name))
        S.Constants.push_back({Name, {std::move(*Contents)}});
  S.Distinct = hasDistinctPointers(L, Kernel);
  return S;
}

Guard::Guard(const Facts &F, const KernelInfo &Kernel, Constants &Tracked)
    : Kernel(Kernel), Fields(F.Fields), Block(F.Block), Grid(F.Grid),
      Distinct(F.Distinct) {
  for (const FieldFact &Fact : Fields) {
    Fits &= Fact.Param < Kernel.ParamSizes.size() && isPowerOf2_32(Fact.Size) &&
            uint64_t(Fact.Offset) + Fact.Size <= Kernel.ParamSizes[Fact.Param];
    Strength += popcount(Fact.Mask);
  }
  for (const ConstantFact &C : F.Constants)
    Watches.push_back(Tracked.watch(C.Variable, C.Contents.Bytes));
  for (uint32_t Axis : {Block.X, Block.Y, Block.Z, Grid.X, Grid.Y, Grid.Z})
    Strength += Axis ? 8 : 0;
  Strength += 32 * Watches.size() + Distinct;
}

bool Guard::holds(const Launch &L) const {
  if (!Fits || !matches(Block, L.Block) || !matches(Grid, L.Grid))
    return false;
  for (const FieldFact &F : Fields)
    if ((L.read(F.Param, F.Offset, F.Size) & F.Mask) != F.Bits)
      return false;
  if (!Watches.empty() &&
      (!all_of(Watches, std::mem_fn(&Constants::Watch::holds)) ||
       !precedesLaterWrites(L) || foreignCodeMayWriteSymbols()))
    return false;
  return !Distinct || hasDistinctPointers(L, Kernel);
}

} // namespace jitspec
