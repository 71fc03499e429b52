#include "CellReader.h"

using namespace llvm;

namespace jitspec {

char *PinnedPool::take(size_t Size) {
  constexpr size_t Chunk = 64 << 10;
  std::lock_guard Lock(Mutex);
  if (Free.size() < Size) {
    void *Memory = nullptr;
    if (driver().MemHostAlloc(&Memory, std::max(Size, Chunk), 0))
      return nullptr;
    Free = {static_cast<char *>(Memory), std::max(Size, Chunk)};
  }
  return std::exchange(Free, Free.drop_front(Size)).data();
}

CellReader::CellReader(const KernelInfo &Kernel, ArrayRef<uint64_t> Addresses)
    : Kernel(Kernel) {
  for (const Cell &C :
       make_filter_range(Kernel.Cells, std::mem_fn(&Cell::canBeFact))) {
    if (Spans.empty() || Spans.back().Root != C.At.root()) {
      size_t Slot =
          find(Kernel.Variables, C.At.Variable) - Kernel.Variables.begin();
      Spans.push_back({C.At.root(), C.At.isConstant() ? Addresses[Slot] : 0,
                       C.At.Offset, C.At.Offset});
    }
    Span &S = Spans.back();
    S.Begin = std::min(S.Begin, C.At.Offset);
    S.End = std::max(S.End, C.At.Offset + C.Size);
  }
}

void CellReader::prepare(PinnedPool &Pool) {
  if (!needsPreparing())
    return;
  Prepared = true;
  size_t Size = 0;
  for (Span &S : Spans)
    S.Place = std::exchange(Size, alignTo(Size + S.End - S.Begin, 16));
  if (!driver().EventCreate(&Done, CU_EVENT_DISABLE_TIMING))
    Buffer = Pool.take(Size);
}

/// The kernel may leave a pointer alone that is null, or no longer valid.
static bool isReadable(CUdeviceptr Address, size_t Size) {
  CUdeviceptr Start = 0;
  size_t Length = 0;
  return !driver().MemGetAddressRange(&Start, &Length, Address) &&
         Address + Size <= Start + Length;
}

bool CellReader::start(const Launch &L) {
  if (!Buffer || Reading)
    return false;
  for (Span &S : Spans) {
    CUdeviceptr From =
        S.Begin + (S.Root.isConstant()
                       ? S.Variable
                       : readField(L.Args, S.Root.Param, S.Root.Member, 8));
    S.Read =
        (S.Root.isConstant() || isReadable(From, S.End - S.Begin)) &&
        !driver().MemcpyAsync(reinterpret_cast<CUdeviceptr>(Buffer + S.Place),
                              From, S.End - S.Begin, L.Stream);
  }
  Reading = !driver().EventRecord(Done, L.Stream);
  return Reading;
}

std::optional<std::vector<MemoryFact>> CellReader::collect(bool Wait) {
  if (!Reading)
    return std::nullopt;
  CUresult State =
      Wait ? driver().EventSynchronize(Done) : driver().EventQuery(Done);
  Reading = State == CUDA_ERROR_NOT_READY;
  if (State != CUDA_SUCCESS)
    return std::nullopt;
  std::vector<MemoryFact> Contents;
  for (const Span &S : Spans)
    for (const Cell &C : Kernel.Cells)
      if (S.Read && C.canBeFact() && C.At.root() == S.Root)
        Contents.push_back(
            {C.At, {{Buffer + S.Place + (C.At.Offset - S.Begin), C.Size}}});
  return Contents;
}

} // namespace jitspec
