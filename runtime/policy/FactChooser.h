// Watches the values of a kernel's launches and says which are worth assuming.
// A value that holds steady is assumed whole. One that takes turns among a few
// is too, if it steers the code. Of the rest, only what all had in common
// stays.

#ifndef JITSPEC_POLICY_FACTCHOOSER_H
#define JITSPEC_POLICY_FACTCHOOSER_H

#include "Facts.h"
#include "llvm/ADT/SmallSet.h"
#include <map>

namespace jitspec {

/// All that is true of one launch: every field of the manifest, exactly and in
/// its order, and the geometry.
using Sample = Facts;

class FactChooser {
public:
  /// \p Patient waits for a value to repeat before it is believed to take
  /// turns.
  FactChooser(const KernelInfo &Kernel, bool Patient);

  void watch(const Sample &S);
  /// What some cells held at a recent launch.
  void watch(llvm::ArrayRef<MemoryFact> Reading);

  /// An earlier run compiled for \p F, and no launch has matched since: a value
  /// in it may be steady within a run but new in each, like a seed.
  void noteUnused(const Facts &F);

  /// Facts that hold for \p S, which was watched. Without \p Split, they hold
  /// for every launch that was.
  Facts choose(const Sample &S, bool Split) const;

  /// The cells that have held steady of late.
  std::vector<MemoryFact> chooseMemory() const;

  /// Whether \p F assumes a value that has turned out to keep changing.
  bool assumesChangingValue(const Facts &F) const;

private:
  struct History {
    llvm::SmallSet<uint64_t, 9> Values; ///< Stops growing at "too many".
    llvm::SmallSet<uint64_t, 2> Unused;
    uint64_t Ones = 0; ///< The bits that were ever set.
    uint64_t Count = 0;
    bool IsExtent = false; ///< Then more values count as a few.

    void add(uint64_t Value);
  };

  bool keepsChanging(const History &H) const;
  bool isWorthAssuming(const History &H, bool MaySplit) const;
  FieldFact chooseField(size_t Index, FieldFact Seen, bool Split) const;
  template <class Self, class Fn>
  static void forEachAssumed(Self &Chooser, const Facts &F, Fn Visit);

  const KernelInfo &Kernel;
  bool Patient;
  std::vector<History> Fields;
  std::array<History, 3> Block, Grid;
  struct CellHistory : History {
    Blob Latest;
    uint64_t Repeats = 0; ///< How often in a row it has held that.
  };
  std::map<Location, CellHistory> Cells;
};

} // namespace jitspec

#endif
