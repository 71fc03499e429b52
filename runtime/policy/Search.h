// Chooses which trial of an undecided shape runs next, and takes in its time.
// Race.h judges the times.

#ifndef JITSPEC_POLICY_SEARCH_H
#define JITSPEC_POLICY_SEARCH_H

#include "Dice.h"
#include "Profile.h"

namespace jitspec {

/// What one process knows of a shape's race, beyond the shape itself.
class Search {
public:
  explicit Search(const Shape &S);

  struct Choice {
    uint32_t Trial;
    bool Timed; ///< Then report() is owed.
  };
  Choice next(const Shape &S, Dice &Random);
  /// \p Microseconds is none if the timing was lost.
  void report(Shape &S, uint32_t Trial, std::optional<double> Microseconds);
  void drop(Shape &S, uint32_t Trial, Drop Why);

  /// Whether the generic kernel won only for want of a variant in this run.
  bool hasFailed() const { return Failed; }

private:
  std::vector<uint32_t> InFlight; ///< Timings not yet reported, per trial.
  std::vector<bool> Warm;         ///< Whether a trial has run in this process.
  bool Failed = false;
};

} // namespace jitspec

#endif
