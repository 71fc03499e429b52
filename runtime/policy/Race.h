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

/// How many timings each trial gets. Long kernels are steadier and dearer.
struct SampleBounds {
  size_t Least;
  size_t Enough; ///< To end the race with the run, not carry it into the next.
  size_t Most;
};
SampleBounds sampleBounds(const Shape &S);

/// Drops the trials that have lost, and sets the winner once it is known.
void judge(Shape &S, bool RunEnds = false);

/// The trial that would win if the race ended now.
uint32_t leader(const Shape &S);

/// For people: who won a decided shape and by how much, or why nobody did.
std::string verdict(const Shape &S);

} // namespace jitspec

#endif
