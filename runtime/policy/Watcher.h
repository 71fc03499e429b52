// Watches the launches of a kernel that match no shape: their values, how many
// there are and how long they take. All times are in microseconds.

#ifndef JITSPEC_POLICY_WATCHER_H
#define JITSPEC_POLICY_WATCHER_H

#include "Dice.h"
#include "FactChooser.h"

namespace jitspec {

class Watcher {
public:
  /// This many launches are looked at and timed in any case.
  static constexpr uint64_t FirstTimings = 3;

  /// Without \p Timed, no launch is timed and no value waits to be repeated.
  Watcher(const KernelInfo &Kernel, bool Timed)
      : Chooser(Kernel, /*Patient=*/Timed), Kernel(Kernel), Timed(Timed) {}

  /// Returns whether to time this launch.
  bool watch(const Sample &S, Dice &Random);
  /// The same, without counting or timing it.
  void look(const Sample &S, Dice &Random);
  /// Counts launches that were not looked at.
  void pass(uint64_t More) {
    Launches += More;
    Passed += More;
  }
  void addTime(double Microseconds);
  /// Forgets the launches so far, but not what their values have taught.
  void restart();

  /// How many times in a row were far above the usual one.
  unsigned surprises() const { return Surprises; }
  uint64_t launches() const { return Launches; }
  uint64_t looks() const { return Looks; }
  llvm::ArrayRef<double> times() const { return Times; }
  /// The lower median: the first launches of a program can be far too slow.
  double typicalTime() const { return Median; }
  double meanTime() const { return Mean; }
  double totalTime() const { return Mean * static_cast<double>(Launches); }

  /// The sets of facts that cover the launches, less those that few launches
  /// have. Values are told apart only if that gives at most \p Room sets.
  std::vector<Facts> commonFacts(size_t Room) const;

  FactChooser Chooser;

private:
  std::map<Facts, size_t> group(bool Split) const;

  Facts sharedFacts() const;

  const KernelInfo &Kernel;
  const bool Timed;
  std::vector<Sample> Window; ///< A fair sample of the launches.
  std::vector<double> Times;  ///< Sorted.
  double Mean = 0, Median = 0;
  uint64_t Launches = 0, Looks = 0;
  uint64_t Passed = 0; ///< Since the last timing.
  unsigned Surprises = 0;
};

} // namespace jitspec

#endif
