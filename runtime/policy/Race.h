// Decides from noisy timings which trial of a shape is the fastest. Clear
// losers leave early, and the generic kernel wins unless it is clearly beaten.

#ifndef JITSPEC_POLICY_RACE_H
#define JITSPEC_POLICY_RACE_H

#include "Profile.h"

namespace jitspec {

struct Estimate {
  double Time = 0, Error = 0; ///< A mean and its standard error.
};

/// \p Times must not be empty.
Estimate estimate(llvm::ArrayRef<double> Times);

/// See Shape::Spread. Nothing without \p Fewest degrees of freedom.
std::optional<double> spreadOf(llvm::ArrayRef<Trial> Trials, size_t Fewest = 4);

/// How many timings each trial gets. Long kernels are steadier and dearer.
struct SampleBounds {
  size_t Least;
  size_t Enough; ///< To end the race with the run, not carry it into the next.
  size_t Most;

  /// Whether launches are so long or rare that no timing is to be wasted.
  bool areDear() const { return Least <= 2; }
};
SampleBounds sampleBounds(const Shape &S);

/// The least by which a variant must beat a generic kernel that takes \p Time.
double smallestGain(const Shape &S, double Time);

/// Drops the trials that have lost, and sets the winner once it is known.
void judge(Shape &S, SampleBounds Bounds);

/// Whether a trial is so far ahead of the generic kernel that more timings may
/// make it win.
bool isAhead(const Shape &S, uint32_t Index);
/// The foremost variant if it is ahead, or else 0.
uint32_t contender(const Shape &S);

/// Whether a variant has won, but by so little that noise could be the cause.
bool isNarrow(const Shape &S);

/// What one launch of the best trial saves.
double saving(const Shape &S);

/// For people: which trial is the best and by how much, or why none is.
std::string verdict(const Shape &S);

} // namespace jitspec

#endif
