// Reads facts off a launch, and checks on every launch that they still hold.

#ifndef JITSPEC_LAUNCH_GUARD_H
#define JITSPEC_LAUNCH_GUARD_H

#include "FactChooser.h"
#include "Launch.h"
#include "Ranges.h"

namespace jitspec {

Sample takeSample(const Launch &L, const KernelInfo &Kernel);

/// Leaves the facts about memory to the variant itself.
class Guard {
public:
  /// Never holds if \p F, which may come from a file, does not fit \p Kernel.
  Guard(const Facts &F, const KernelInfo &Kernel, const ModuleInfo &Module);

  /// Makes no call of the driver.
  bool holds(const Launch &L) const {
    return matchesValues(L) && (!Assumed.Distinct || areApart(L));
  }
  /// Leaves out the test of distinct pointers.
  bool matchesValues(const Launch &L) const {
    if (!Fits || !Assumed.Block.admits(L.Block) || !Assumed.Grid.admits(L.Grid))
      return false;
    for (const FieldFact &F : Assumed.Fields)
      if (!F.holds(L.Args))
        return false;
    return true;
  }

  /// Where several guards hold, the one that assumes more goes first.
  size_t strength() const { return Strength; }

private:
  bool areApart(const Launch &L) const;

  const KernelInfo &Kernel;
  const Facts Assumed;
  const Ranges Touched;
  bool Fits;
  size_t Strength = 0;
};

} // namespace jitspec

#endif
