// One round of a shape's race, among the trials that are loaded when it begins.
// It chooses which runs next and takes in the times, which Race.h judges. They
// are its own, so only times from one stretch of the program are compared.

#ifndef JITSPEC_POLICY_HEAT_H
#define JITSPEC_POLICY_HEAT_H

#include "Dice.h"
#include "Race.h"

namespace jitspec {

class Heat {
public:
  /// \p Entrants are trials of \p S, the generic kernel first. \p Graph is what
  /// is timed in place of single launches, if anything. See also
  /// Shape::Precise.
  Heat(const Shape &S, std::vector<uint32_t> Entrants, bool KeepTimes,
       const void *Graph, bool Precise = false);

  struct Choice {
    uint32_t Trial;
    bool Timed; ///< Then report() is owed.
  };
  /// Nothing while it waits for times. \p MayRisk says whether a variant may
  /// run that could be slower than the generic kernel.
  std::optional<Choice> next(Dice &Random, bool MayRisk);
  /// \p Microseconds is none if the timing was lost.
  void report(uint32_t Trial, std::optional<double> Microseconds);
  void drop(uint32_t Trial, Drop Why);
  /// Forgets the times so far, and the trials that they have put out run again.
  void restart();
  /// No launch will follow.
  void conclude() { judge(/*Last=*/true); }
  /// The entrant has run in this process, so its next launch is not a first.
  void noteWarm(uint32_t Trial) { Lanes[laneOf(Trial)].Warm = true; }

  std::optional<uint32_t> winner() const;
  /// Whether noise alone could have made the winner.
  bool isNarrow() const { return jitspec::isNarrow(Field); }
  /// Whether launches that are long, but not rare, differ much in their times.
  bool isNoisy() const {
    constexpr double Much = 0.05;
    return MostInRunOff && Field.Spread > Much;
  }
  std::optional<double> timeOf(uint32_t Trial) const;
  /// Gives \p S the times so far, and marks the trials that have lost.
  void writeTo(Shape &S) const;

  const std::vector<uint32_t> Entrants;
  const void *const Graph;

private:
  void judge(bool Last = false);
  bool beginRunOff(bool Last);
  size_t mostTimings() const { return std::max(Bounds.Most, RunOff); }
  size_t laneOf(uint32_t Trial) const {
    return llvm::find(Entrants, Trial) - Entrants.begin();
  }

  Shape Field; ///< With only the entrants as its trials.
  SampleBounds Bounds;
  size_t RunOff = 0, MostInRunOff; ///< Timings of each, for now and in all.
  struct Lane {
    size_t InFlight = 0; ///< Timings that are not yet reported.
    size_t Reported = 0; ///< In this run.
    size_t Earlier = 0;  ///< Kept timings that do not count toward its turns.
    bool Warm = false;
  };
  std::vector<Lane> Lanes;
};

} // namespace jitspec

#endif
