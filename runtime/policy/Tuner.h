// The policy for one kernel: a state machine over launches and timings.
//
// A launch that matches no shape goes to the Watcher. When the Budget says that
// such launches have earned it, a shape is proposed for them, and gets a
// Contest.

#ifndef JITSPEC_POLICY_TUNER_H
#define JITSPEC_POLICY_TUNER_H

#include "Budget.h"
#include "Contest.h"
#include "Search.h"
#include <deque>

namespace jitspec {

struct TunerOptions {
  enum class Method : uint8_t {
    Race,
    FirstRecipe, ///< A shape is proposed at once, and nothing is timed.
    Frozen,      ///< Only what the profile names runs.
  } How = Method::Race;
  std::optional<Recipe> OnlyRecipe;
  /// The generic kernel is the embedded one, which reads constants for free.
  bool BesideSass = false;
  /// Gives the kernel's other profiles, such as those of other GPUs.
  std::function<std::vector<Profile>()> Relatives;
  unsigned Multiprocessors = 0;
  /// Until this time on the ledger's clock, the search is thorough.
  double SearchUntil = 0;
};

class Tuner {
public:
  /// What to run for a launch. If Timed, the step is owed to report().
  struct Step : Contest::Turn {
    std::optional<size_t> Shape;
  };

  /// Begins a new run of \p Earlier.
  Tuner(const KernelInfo &Kernel, Profile Earlier, TunerOptions Options,
        Ledger &Books);

  /// For a launch that matches no shape.
  Step watch(const Sample &S);
  /// For one that has been counted already.
  void watchAgain(const Sample &S) { Watched.look(S, Random); }
  /// Books such launches that were not looked at.
  void pass(uint64_t Launches);
  /// How many of them may pass.
  uint64_t rest();

  /// What some cells held at a recent launch.
  void watch(llvm::ArrayRef<MemoryFact> Reading) {
    Watched.Chooser.watch(Reading);
  }

  /// For a launch that matches a shape. See Contest::next.
  std::optional<Step> next(size_t Index, const void *Graph = nullptr,
                           uint64_t Nodes = 1, uint32_t Kind = 0);

  /// See Contest::replay.
  std::optional<Step> replay(size_t Index, uint32_t Kind);
  /// Takes up a decided race again, if there is now more to try.
  void reconsider(size_t Index);
  /// Whether reconsider() may yet do so.
  bool mayReconsider(size_t Index) const {
    return races() && Part.mayBeQueued() &&
           shape(Index).Typical < LongestOverlapped;
  }
  /// Whether a shape without a winner is worth keeping ready for the variants
  /// that its time will earn.
  bool willEarnMore(size_t Index) const;
  /// Whether there is time for a thorough search, and the kernel is worth it.
  bool isThorough() const;
  /// The kernel's search has held the program up for \p Time.
  void noteSearch(double Time) { Searched += Time; }
  /// Whether a shape's next round is left to a later run, as the kernel has had
  /// its part of the time for searching.
  bool yields(size_t Index) const;
  /// Whether the launch that was just watched is the first of the run.
  bool isAtFirstLaunch() const {
    return Watched.launches() == 1 && Part.Work == 0;
  }

  /// The time of a timed step, or none if it was lost.
  void report(const Step &S, std::optional<double> Microseconds);

  /// Makes the shapes that have been earned. \p Last: no launch will follow.
  /// Returns whether anything changed.
  bool propose(bool Last);

  /// By shape. They are only ever appended.
  std::deque<Contest> Contests;
  const Shape &shape(size_t Index) const { return Contests[Index].shape(); }
  /// Whether a shape is likely to be used in a run that uses \p Companion.
  bool wasUsedLately(size_t Index, size_t Companion) const;

  /// Whether launches that match no shape are of interest.
  bool watches() const {
    return !closed() && Options.How != TunerOptions::Method::Frozen;
  }
  bool lacksTimes() const {
    return races() && watches() && Watched.times().size() < 2;
  }
  /// Whether the last that was timed took far longer than they used to. The
  /// rest that was granted then is too long.
  bool isSurprised() const { return watches() && Watched.surprises(); }
  /// Whether they may yet get a shape, as far as is known.
  bool hasHopes() const;
  /// Whether all launches are known to feel the hooks, and none is likely to
  /// get a variant.
  bool isQuiet() const;
  bool proposesAtOnce() const {
    return Options.How == TunerOptions::Method::FirstRecipe;
  }

  /// Why unmatched launches are no longer of interest, if they are not.
  const std::optional<Decline> &closed() const { return Known.Declined; }

  /// What compiling a variant took, in whichever run. Counts once.
  void charge(size_t Index, uint32_t Trial, double Microseconds);
  /// Until then, the profile has those that were booked.
  void addLaunches(uint64_t Count) { Launches = Launches.value_or(0) + Count; }

  /// Whether the profile would say more than that the kernel is still too
  /// small.
  bool hasNews() const {
    return Known.Runs == 1 || !Contests.empty() || hasHopes();
  }
  /// What is worth remembering.
  Profile profile() const;

  Stake Part;

private:
  bool races() const { return Options.How == TunerOptions::Method::Race; }
  void bookWatched();
  std::optional<Recipe> findLead();
  Outlook outlook(const Shape &S) const;
  void addContest(Shape S);
  void addShape(Facts F, double Share, double Typical);
  double abandonChanging();

  const KernelInfo &Kernel;
  TunerOptions Options;
  Profile Known; ///< Without its shapes.
  Watcher Watched;
  const double SearchTime; ///< That was left when the kernel was first used.
  double Searched = 0;
  std::optional<uint64_t> Launches;          ///< In this run.
  double BookedLaunches = 0, BookedTime = 0; ///< Of the watched launches.
  /// By shape: its launches before the first watched one.
  llvm::SmallVector<uint64_t> BeforeWatch;
  std::optional<Recipe> LeadElsewhere;
  std::vector<Outlook> Explored; ///< By shape: with which it was last reopened.
  Budget Allowance;
  Dice Random;
};

} // namespace jitspec

#endif
