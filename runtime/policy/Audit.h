// What a zigzag finds in the cache is left by other kernels, which its race has
// not seen as they are now. So its probes take turns with launches of the
// generic kernel, and their difference is what it saves. All times are in
// microseconds.

#ifndef JITSPEC_POLICY_AUDIT_H
#define JITSPEC_POLICY_AUDIT_H

#include "Race.h"

namespace jitspec {

class Audit {
public:
  bool wantsGeneric() const { return !LastWasGeneric; }

  void report(bool IsGeneric, double Time) {
    LastWasGeneric = IsGeneric;
    std::vector<double> &Own = IsGeneric ? Generic : Winner;
    if (Own.size() == Most)
      Own.erase(Own.begin());
    Own.push_back(Time);
  }

  /// How much of the \p Saving of the race is borne out.
  double confirm(double Saving) const {
    if (Generic.size() < Fewest || Winner.size() < Fewest)
      return Saving;
    return std::clamp(estimate(Generic).Time - estimate(Winner).Time, 0.0,
                      Saving);
  }

private:
  static constexpr size_t Fewest = 2, Most = 8;

  std::vector<double> Generic, Winner; ///< The newest last.
  bool LastWasGeneric = false;
};

} // namespace jitspec

#endif
