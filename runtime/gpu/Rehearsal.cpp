#include "Rehearsal.h"
#include "Errors.h"
#include "Sweep.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace jitspec {

/// Copies keep the alignment of their originals up to this.
static constexpr uint64_t Grain = 256;

static Error checkKernel(const KernelInfo &Kernel, const Launch &L) {
  const Footprint &Touched = Kernel.Touched;
  if (Touched.Written.empty())
    return makeError("its effects are not only writes through its arguments");
  if (!Touched.boundsWrites())
    return makeError("where it writes depends on its data");
  if (L.InGraph)
    return makeError("it runs in a graph");
  if (!L.Attributes.empty())
    return makeError("it is launched with attributes");
  return Error::success();
}

Expected<std::unique_ptr<Rehearsal>>
Rehearsal::prepare(const Launch &L, const KernelInfo &Kernel) {
  if (Error E = checkKernel(Kernel, L))
    return E;
  auto Self = std::make_unique<Rehearsal>();
  Self->Kernel = &Kernel;
  auto Read = [&](const Field &Place) { return L.read(Place); };
  append_range(Self->Values, map_range(Kernel.Fields, Read));

  // With no fact about memory, as the generic kernel would not test it.
  auto Spans = Ranges(Kernel, Facts(), Read, L.Block, L.Grid).spans(Read);
  std::ranges::sort(Spans, {}, &Ranges::Span::Begin);
  std::vector<Region> &Regions = Self->Regions;
  for (const Ranges::Span &S : Spans) {
    if (S.End - S.Begin > uint64_t{1} << 36) {
      if (S.Written)
        return makeError("where it writes depends on its data");
      continue;
    }
    if (Regions.empty() || Regions.back().End <= S.Begin)
      Regions.push_back({S.Begin, S.End});
    Regions.back().End = std::max(Regions.back().End, S.End);
    Regions.back().Spans.push_back(S);
  }
  erase_if(Regions, [](const Region &R) {
    return none_of(R.Spans, std::mem_fn(&Ranges::Span::Written));
  });
  for (Region &R : Regions) {
    R.Place = Self->Size + R.Begin % Grain;
    Self->Size = alignTo(R.Place + R.End - R.Begin, Grain);
  }

  if (driver().MemAllocAsync(&Self->Scratch, Copies * Self->Size + 1, L.Stream))
    return makeError("there is no room for copies of what it writes");
  if (Error E = Self->copyIn(L)) {
    Self->release(L.Stream);
    return E;
  }
  return Self;
}

Expected<std::unique_ptr<Rehearsal>> Rehearsal::start(const Launch &L,
                                                      const KernelInfo &Kernel,
                                                      Variant &Tested,
                                                      Variant &Generic) {
  if (Kernel.Touched.SumsAtomically)
    return makeError("it sums or exchanges with atomics");
  Expected<std::unique_ptr<Rehearsal>> Self = prepare(L, Kernel);
  if (!Self)
    return Self;
  Rehearsal &R = **Self;
  if (R.runBoth(Tested, Generic) &&
      !driver().EventCreate(&R.Done, CU_EVENT_DISABLE_TIMING) &&
      !driver().EventRecord(R.Done, L.Stream))
    return Self;
  R.release(L.Stream);
  return makeError("the driver refuses to run it on a copy");
}

/// A bound may reach past its array, into addresses that are not in use.
static Error copyMapped(CUdeviceptr To, CUdeviceptr Begin, CUdeviceptr End,
                        CUstream Stream) {
  unsigned GapsLeft = 1 << 16;
  bool Found = false;
  for (CUdeviceptr At = Begin; At < End;) {
    CUdeviceptr Start = 0;
    size_t Length = 0;
    if (driver().MemGetAddressRange(&Start, &Length, At)) {
      if (!--GapsLeft)
        return makeError("its bounds reach far outside its arrays");
      At = alignTo(At + 1, Grain);
      continue;
    }
    size_t Count = std::min(End, Start + Length) - At;
    if (Error E = checkDriver(
            driver().MemcpyAsync(To + (At - Begin), At, Count, Stream),
            "copying what it writes"))
      return E;
    At += Count;
    Found = true;
  }
  return Found ? Error::success()
               : makeError("it writes memory that CUDA does not know");
}

Error Rehearsal::copyIn(const Launch &L) {
  for (auto [Index, Bytes] : enumerate(Kernel->ParamSizes))
    Arguments.emplace_back(static_cast<const char *>(L.Args[Index]), Bytes);
  for (const Region &R : Regions) {
    if (Error E =
            copyMapped(address(Before) + R.Place, R.Begin, R.End, L.Stream))
      return E;
    for (const Ranges::Span &S : R.Spans) {
      const Field &F = Kernel->Fields[S.Pointer];
      support::endian::write64le(&Arguments[F.Param][F.Offset],
                                 Values[S.Pointer] - R.Begin + address(Work) +
                                     R.Place);
    }
  }
  for (std::string &Argument : Arguments)
    Pointers.push_back(Argument.data());
  Moved = L;
  Moved.Args = Pointers.data();
  return Error::success();
}

bool Rehearsal::duplicate(Copy To, Copy From) const {
  return !Size ||
         !driver().MemcpyAsync(address(To), address(From), Size, Moved.Stream);
}

bool Rehearsal::reset() const {
  Sweep::noteForward();
  return duplicate(Work, Before);
}

/// Both run at one address, as a kernel may store pointers.
bool Rehearsal::runBoth(Variant &Tested, Variant &Generic) const {
  return reset() && launch(Tested) && duplicate(OfVariant, Work) && reset() &&
         launch(Generic);
}

bool Rehearsal::isRunning() const {
  return driver().EventQuery(Done) == CUDA_ERROR_NOT_READY;
}

/// The GPU and a compiler make different NaNs. \p Word is a float, or the high
/// half of a double.
static bool isMadeNaN(uint32_t Word) {
  return is_contained(
      {0x7fffffffU, 0x7fc00000U, 0xffc00000U, 0x7ff80000U, 0xfff80000U}, Word);
}

Expected<std::optional<size_t>> Rehearsal::compare(CUstream Stream) const {
  constexpr size_t Chunk = 16 << 20;
  std::array<std::vector<uint32_t>, 2> Words;
  for (size_t At = 0; At < Size; At += Chunk) {
    size_t Count = std::min(Chunk, Size - At);
    for (auto [Own, Which] : zip(Words, std::array{Work, OfVariant})) {
      Own.resize(Count / 4);
      CUresult Result = driver().MemcpyDtoHAsync(
          Own.data(), address(Which) + At, Count, Stream);
      if (Error E =
              checkDriver(Result ? Result : driver().StreamSynchronize(Stream),
                          "reading its results"))
        return E;
    }
    if (Words[0] != Words[1])
      for (auto [Index, A, B] : enumerate(Words[0], Words[1]))
        if (A != B && !(isMadeNaN(A) && isMadeNaN(B)))
          return At + Index * 4 + countr_zero(A ^ B) / 8;
  }
  return std::nullopt;
}

Expected<std::optional<Rehearsal::Difference>> Rehearsal::finish() {
  const Driver &D = driver();
  CUstream Stream = nullptr;
  D.EventDestroy(Done);
  if (Error E = checkDriver(D.StreamCreate(&Stream, CU_STREAM_NON_BLOCKING),
                            "making a stream"))
    return E;
  Expected<std::optional<Difference>> Found = difference(Stream);
  release(Stream);
  D.StreamSynchronize(Stream);
  D.StreamDestroy(Stream);
  return Found;
}

Expected<std::optional<Rehearsal::Difference>>
Rehearsal::difference(CUstream Stream) const {
  Expected<std::optional<size_t>> Place = compare(Stream);
  if (!Place)
    return Place.takeError();
  if (!*Place)
    return std::nullopt;

  // A wrong variant may also write between the regions.
  const Region *In = &Regions.front();
  for (const Region &R : Regions)
    In = R.Place <= **Place ? &R : In;
  uint64_t Address = In->Begin + **Place - In->Place;
  uint32_t Pointer = In->Spans.front().Pointer;
  for (const Ranges::Span &S : In->Spans)
    Pointer = S.Written && S.Begin <= Address ? S.Pointer : Pointer;
  return Difference{Address, &Kernel->Fields[Pointer],
                    static_cast<int64_t>(Address - Values[Pointer])};
}

} // namespace jitspec
