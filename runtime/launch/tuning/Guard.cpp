#include "Guard.h"
#include "CheckFacts.h"

using namespace llvm;

namespace jitspec {

Sample takeSample(const Launch &L, const KernelInfo &Kernel) {
  Sample S{{}, L.Block, L.Grid};
  S.Fields.reserve(Kernel.Fields.size());
  for (const Field &F : Kernel.Fields)
    S.Fields.push_back(
        {F.Param, F.Offset, F.Size, FieldFact::fullMask(F.Size), L.read(F)});
  return S;
}

Guard::Guard(const Facts &F, const KernelInfo &Kernel, const ModuleInfo &Module)
    : Kernel(Kernel), Assumed(F), Touched(Kernel, F),
      Fits(F.Constants.empty() && F.Distinct == F.ByBounds &&
           !errorToBool(checkFacts(F, Kernel, Module.Variables))) {
  for (const FieldFact &Fact : F.Fields)
    Strength += popcount(Fact.Mask);
  for (uint32_t Axis :
       {F.Block.X, F.Block.Y, F.Block.Z, F.Grid.X, F.Grid.Y, F.Grid.Z})
    Strength += Axis ? 8 : 0;
  Strength += 32 * F.Memory.size() + F.Distinct;
}

bool Guard::areApart(const Launch &L) const {
  auto Read = [&](const Field &F) { return L.read(F); };
  // What the facts alone say is often narrow enough.
  return !Touched.findOverlap(Read) ||
         (Touched.isOpen() &&
          !Ranges(Kernel, Assumed, Read, L.Block, L.Grid).findOverlap(Read));
}

} // namespace jitspec
