// Says when the watched launches of a kernel have earned shapes, and how many
// one run may make.

#ifndef JITSPEC_POLICY_BUDGET_H
#define JITSPEC_POLICY_BUDGET_H

#include "Profile.h"
#include "Watcher.h"

namespace jitspec {

class Budget {
public:
  /// \p Last: no launch will follow, so there is nothing to wait for.
  static bool isEarned(const Profile &Known, const Watcher &Watched, bool Last);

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
