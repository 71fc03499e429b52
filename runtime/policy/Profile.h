// What is known about one kernel on one GPU model: what held steady, what was
// timed and what won. Profiles outlive the run and merge with those of others.

#ifndef JITSPEC_POLICY_PROFILE_H
#define JITSPEC_POLICY_PROFILE_H

#include "Account.h"
#include "Handicaps.h"
#include "Reasons.h"
#include "Request.h"

namespace jitspec {

/// One competitor for a shape. All times are in microseconds.
struct Trial {
  std::optional<jitspec::Recipe> Recipe; ///< None for the generic kernel.
  std::vector<double> Times;
  std::optional<Drop> Dropped; ///< Why it left the race before the end.
  bool Charged = false;        ///< Its compile time has been counted.
  double CompileTime = 0;
  std::optional<Resources> Uses;
};

/// How many of \p Trials are variants with code of their own.
size_t countVariants(llvm::ArrayRef<Trial> Trials);

/// The variants of one shape.
constexpr size_t MostTrials = 64;

/// The launches for which one set of facts holds.
struct Shape {
  Facts Assumed;
  std::vector<Trial> Trials;      ///< The generic kernel comes first.
  std::optional<uint32_t> Winner; ///< An index into Trials, once decided.
  uint32_t Leader = 0;            ///< The winner of the last heat.
  uint32_t Heats = 0;             ///< How many have been decided.
  double Typical = 0;  ///< The time of a launch of the generic kernel.
  double Quickest = 0; ///< The least that a heat found it, for the same work.
  /// The standard deviation of a timing, as a part of it. It is that of the
  /// watched launches, until the trials have enough timings to tell.
  double Spread = 0;
  double GpuTime = 0;    ///< Of all its launches, at that time each.
  uint64_t Launches = 0; ///< In the last run that used it.
  uint64_t LastRun = 0;  ///< The last run that proposed or used it.
  bool Used = false;     ///< A launch has matched it since.

  bool Charged = false; ///< As Trial::Charged, for all. Older versions set it.
  bool Rare = false;    ///< Launched so seldom that each timing costs a run.
  bool Led = false;     ///< Its first recipe has won for another shape.
  /// Its times were taken with the queue full, so that they hold no part of the
  /// launch. Only within a heat.
  bool Precise = false;
  Handicaps Kinds;

  uint32_t best() const { return Winner.value_or(Leader); }
  /// The variants that must be loaded: the winner, or all still racing.
  std::vector<uint32_t> neededTrials() const;
  /// Makes the winner the leader, for trials that are yet to be added.
  void reopen();
  /// A heat has timed the generic kernel.
  void setTypical(double Time);
};

struct Profile {
  std::string Kernel;
  std::string GenericKey; ///< The cache key of the generic kernel.
  std::string Device;
  Arch GPU;
  std::vector<Field> Fields; ///< To show facts without the manifest.
  uint64_t Runs = 0, Launches = 0;
  double GpuTime = 0;       ///< Estimated, as if all launches were generic.
  double UnclaimedTime = 0; ///< The part of it that has earned no shape yet.
  double CompileTime = 0;
  std::vector<Shape> Shapes;
  /// Why no more shapes were made, or none at all.
  std::optional<Decline> Declined;

  std::string Lambda; ///< See KernelInfo.
  Account LastRun;    ///< Of the whole process, when this was last written.
  double LastWork = 0, LastSaved = 0; ///< The kernel's part of that.

  /// Its name in the cache. The keys of one kernel's profiles begin alike.
  std::string key() const;
  static constexpr size_t KeyPrefixSize = 12;
  static std::string keyPrefix(llvm::StringRef Kernel);
  /// Of the kernels' time in the last run, if that is known.
  std::optional<double> share() const;
  /// Whether the last run left the race open, and it is worth another run.
  bool isUndecided(const Shape &S) const;
  bool isUndecided() const;
  /// What the winners and the open races need, for `jitspec warm`.
  std::vector<CompileRequest> variantRequests() const;
};

std::string writeProfile(const Profile &P);
llvm::Expected<Profile> readProfile(llvm::StringRef Text);

/// Applies to \p Stored what this process learned between \p Start and \p Now.
Profile mergeProfiles(Profile Stored, const Profile &Start, const Profile &Now);

} // namespace jitspec

#endif
