#include "Guard.h"
#include "Allocations.h"
#include "CheckFacts.h"
#include "Driver.h"
#include "ForeignCode.h"
#include "StreamTracker.h"

using namespace llvm;

namespace jitspec {
/// Whether a later cudaMemcpyToSymbol waits for the launch. If not, the kernel
/// may start after that write, and must see it.
static bool precedesLaterWrites(const Launch &L) {
  // Asking a capturing stream for its flags would invalidate the capture.
  unsigned Flags = 0;
  return !L.InGraph && L.Stream != CU_STREAM_PER_THREAD &&
         (L.Stream == CU_STREAM_LEGACY ||
          (!CurrentStream(L.Stream).isCapturing() &&
           driver().StreamGetFlags(L.Stream, &Flags) == CUDA_SUCCESS &&
           !(Flags & CU_STREAM_NON_BLOCKING)));
}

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

Guard::Guard(const Facts &F, const KernelInfo &Kernel, const ModuleInfo &Module,
             Constants &Tracked)
    : Kernel(Kernel), Fields(F.Fields), Block(F.Block), Grid(F.Grid),
      Distinct(F.Distinct),
      Fits(!errorToBool(checkFacts(F, Kernel, Module.Variables))) {
  for (const FieldFact &Fact : Fields)
    Strength += popcount(Fact.Mask);
  for (const ConstantFact &C : F.Constants)
    Watches.push_back(Tracked.watch(C.Variable, C.Contents.Bytes));
  for (uint32_t Axis : {Block.X, Block.Y, Block.Z, Grid.X, Grid.Y, Grid.Z})
    Strength += Axis ? 8 : 0;
  Strength += 32 * Watches.size() + Distinct;
}

bool Guard::holdsOutside(const Launch &L) const {
  if (!Watches.empty() &&
      (!all_of(Watches, std::mem_fn(&Constants::Watch::holds)) ||
       !precedesLaterWrites(L) || foreignCodeMayWriteSymbols()))
    return false;
  return !Distinct || hasDistinctPointers(L, Kernel);
}

} // namespace jitspec
