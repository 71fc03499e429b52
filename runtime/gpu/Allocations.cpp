#include "Allocations.h"
#include "Driver.h"

using namespace llvm;

namespace jitspec {

namespace {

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

std::optional<Owners> findOwners(CUdeviceptr Pointer, Proof Wanted) {
  if (!Pointer)
    return Owners();
  if (Wanted == Proof::AllocationsDiffer) {
    CUdeviceptr Start = 0;
    if (driver().MemGetAddressRange(&Start, nullptr, Pointer) != CUDA_SUCCESS)
      return std::nullopt;
    return Owners{Start};
  }
  Allocation A = findAllocation(Pointer);
  if (!A.ID || !A.IsPlain)
    return std::nullopt;
  // The start of one allocation may also be the end of its neighbour.
  return Owners{A.ID, Pointer == A.Start ? findAllocation(Pointer - 1).ID : 0};
}

} // namespace

std::optional<SharedPointer> findSharedPointer(void *const *Arguments,
                                               const KernelInfo &Kernel,
                                               Proof Wanted) {
  const Footprint &Touched = Kernel.Touched;
  // Written pointers come first, so each later one is compared with all those.
  SmallVector<Owners, Footprint::MaxDistinctPointers> Written;
  for (uint32_t Index : concat<const uint32_t>(Touched.Written, Touched.Read)) {
    const Field &F = Kernel.Fields[Index];
    std::optional<Owners> Own =
        findOwners(readField(Arguments, F.Param, F.Offset, F.Size), Wanted);
    if (!Own || any_of(Written, [&](const Owners &Other) {
          return Own->overlaps(Other);
        }))
      return SharedPointer{F.Param, !Own};
    if (Written.size() < Touched.Written.size())
      Written.push_back(*Own);
  }
  return std::nullopt;
}

} // namespace jitspec
