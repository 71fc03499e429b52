// Chooses the next recipes for a shape from the times of those before.

#ifndef JITSPEC_POLICY_SEARCH_H
#define JITSPEC_POLICY_SEARCH_H

#include "Profile.h"

namespace jitspec {

/// What the search knows beyond the shape.
struct Outlook {
  unsigned Multiprocessors = 0; ///< 0 if not known.
  bool Thorough = false;        ///< Moves are tried that have not yet paid.
  bool Queued = false;          ///< See Stake::isQueued.
  size_t Earned = 0;            ///< See Budget::variantsEarned.

  bool operator==(const Outlook &) const = default;
};

/// Longer launches would not show the microsecond that overlapping saves.
constexpr double LongestOverlapped = 100;

/// For a shape whose trials have all been judged. Empty when the search is
/// over.
std::vector<Recipe> nextRecipes(const KernelInfo &Kernel, const Shape &S,
                                const Outlook &View);

/// Whether a compiled trial is not worth timing, beside the shape's first.
bool spillsTooMuch(const Shape &S, uint32_t Index);

/// The recipe of the variant that leads \p S, or one that gained nearly as much
/// and compiles much sooner.
Recipe soonestOfBest(const Shape &S);

} // namespace jitspec

#endif
