// Says when the watched launches of a kernel have earned shapes, and how many
// one run may make.

#ifndef JITSPEC_POLICY_BUDGET_H
#define JITSPEC_POLICY_BUDGET_H

#include "Stake.h"
#include "Watcher.h"

namespace jitspec {

class Budget {
public:
  // Times are in microseconds.
  static constexpr double HotTime = 1'000;
  /// Below this, events show more of the launch than of the kernel.
  static constexpr double ShortestTime = 10;

  /// \p Last: no launch will follow, so there is nothing to wait for.
  static bool isEarned(const Profile &Known, const Watcher &Watched,
                       const Stake &Kernel, bool Last);
  /// Whether a gain on launches of \p Time could show in the program's.
  static bool isWorthRacing(double Time, const Stake &Kernel);
  /// What loading a variant and timing it in a heat costs.
  static double priceOfTrial(const Ledger &Books);
  /// What compiling one more variant of \p S costs, once that is known.
  static double priceOfCompile(const Shape &S, const Ledger &Books) {
    return Books.compilePrice(S.Trials[1].CompileTime);
  }
  /// Whether \p S earns variants for which nothing speaks but its time.
  static bool earnsVariants(const Shape &S, const Stake &Kernel);
  /// How many variants in all it may then have by now.
  static size_t variantsEarned(const Shape &S, const Stake &Kernel);
  /// How many launches may go by before the Watcher sees another.
  static uint64_t launchesToPass(const Profile &Known, const Watcher &Watched,
                                 const Stake &Kernel, Dice &Random);

  /// How many more shapes may each be for values of their own.
  size_t roomToSplit() const;
  void noteProposal(size_t NewShapes) {
    ++Proposals;
    Shapes += NewShapes;
  }
  bool isSpent() const;

private:
  size_t Shapes = 0, Proposals = 0;
};

} // namespace jitspec

#endif
