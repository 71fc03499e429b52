// Reads facts off a launch, and checks on every launch that they still hold.

#ifndef JITSPEC_LAUNCH_GUARD_H
#define JITSPEC_LAUNCH_GUARD_H

#include "Constants.h"
#include "FactChooser.h"
#include "Launch.h"

namespace jitspec {

Sample takeSample(const Launch &L, const KernelInfo &Kernel,
                  Constants &Tracked);

class Guard {
public:
  /// Never holds if \p F, which may come from a file, does not fit \p Kernel.
  Guard(const Facts &F, const KernelInfo &Kernel, const ModuleInfo &Module,
        Constants &Tracked);

  /// Allocates nothing. Calls out only for constants and Facts::Distinct.
  bool holds(const Launch &L) const {
    if (!Fits || !Block.admits(L.Block) || !Grid.admits(L.Grid))
      return false;
    for (const FieldFact &F : Fields)
      if (!F.holds(L.Args))
        return false;
    return (Watches.empty() && !Distinct) || holdsOutside(L);
  }

  /// Where several guards hold, the one that assumes more goes first.
  size_t strength() const { return Strength; }

private:
  /// For the facts that the launch's own bytes do not show.
  bool holdsOutside(const Launch &L) const;

  const KernelInfo &Kernel;
  std::vector<FieldFact> Fields;
  Extent Block, Grid;
  std::vector<Constants::Watch> Watches;
  bool Distinct, Fits;
  size_t Strength = 0;
};

} // namespace jitspec

#endif
