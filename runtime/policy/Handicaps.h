// The launches of one shape may differ in their work, as the passes of a sort
// do, and chance would then decide their race. So launches are told apart by
// their kind, and each time is scaled by what the generic kernel took for that
// kind. All times are in microseconds.

#ifndef JITSPEC_POLICY_HANDICAPS_H
#define JITSPEC_POLICY_HANDICAPS_H

#include "Facts.h"

namespace jitspec {

/// Equal for launches whose grids and integers are all within about a fifth of
/// each other. \p Values has every field of \p Kernel. Profiles store the
/// result.
uint32_t kindOfLaunch(const KernelInfo &Kernel, const Facts &Values);

class Handicaps {
public:
  /// Whether times are scaled. With too many kinds, few would come again.
  bool apply() const { return Par > 0 && Entries.size() < MostKinds; }
  /// Whether a launch is better left untimed.
  bool skips(uint32_t Kind);
  /// Whether it must time the generic kernel. Then endGauging() is owed.
  /// \p Typical is what that takes for a usual launch.
  bool beginGauging(uint32_t Kind, double Typical);
  void endGauging() { --Gauging; }
  /// The time as it would be for a usual launch, unless its kind is too new.
  std::optional<double> scale(uint32_t Kind, double Time, bool IsGeneric,
                              double Typical);

  /// The shape has had so many \p Launches, and the next is of that \p Kind.
  void sample(uint32_t Kind, uint64_t Launches);
  /// The mean time of recent launches, over that to which they are scaled.
  double weight() const { return apply() && MeanTime > 0 ? MeanTime / Par : 1; }
  /// The same for the longest kind.
  double heaviest() const;

  struct Entry {
    uint32_t Kind = 0;
    double Time = 0; ///< The shortest of the generic kernel's timings.
    uint32_t Timings = 0;
    bool IsNew = false; ///< Its first timing is from this run.
  };
  std::vector<Entry> Entries;
  /// To which the generic kernel's times are scaled. It is 0 until two kinds
  /// have been seen to differ.
  double Par = 0;

private:
  static constexpr size_t MostKinds = 96;

  std::optional<double> timeOf(uint32_t Kind) const;
  void learn(uint32_t Kind, double Time, double Typical);

  std::optional<uint32_t> FirstKind; ///< The generic kernel begins each race.
  unsigned Gauging = 0;
  double RecentTime = 0; ///< Of the launches that asked.
  double MeanTime = 0;   ///< Of all, as far as those are a sample.
  uint64_t Sampled = 0, InMean = 0;
};

} // namespace jitspec

#endif
