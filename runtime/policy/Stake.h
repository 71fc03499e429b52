// One kernel's part in the ledger: how much of the GPU's time it takes, and
// what it has saved. All times are in microseconds.

#ifndef JITSPEC_POLICY_STAKE_H
#define JITSPEC_POLICY_STAKE_H

#include "Ledger.h"
#include "Profile.h"

namespace jitspec {

class Stake {
public:
  Stake(Ledger &Books, const Profile &Earlier)
      : Books(Books), EarlierWork(Earlier.LastWork),
        EarlierTotal(Earlier.LastRun.Work) {}

  /// What a kernel takes of the \p Time that events read around its launch.
  static double kernelTime(double Time) {
    return std::max(Time - Ledger::TimingCost, 1.0);
  }

  /// \p Time is what events read around one launch. \p Launches may be
  /// negative, to take an estimate back.
  void addWork(double Launches, double Time) {
    double More = Time > 0 ? Launches * kernelTime(Time) : 0;
    Work += More;
    Launched += Launches;
    Books.addWork(More, Stream);
    if (Launched >= Settled + ToFindPace)
      judgePace(Time);
  }
  /// As far as they have been booked.
  uint64_t launches() const { return static_cast<uint64_t>(Launched); }
  /// A negative gain is what a slow variant has cost.
  void gain(double Time) {
    if (Time < 0)
      return Books.spend(Cost::Trials, -Time);
    Saved += Time;
    Books.save(Time);
  }

  /// Of the kernels' time in this run and the last.
  double share() const {
    double Total = Books.work() + EarlierTotal;
    return Total > 0 ? (Work + EarlierWork) / Total : 1;
  }

  bool isMajor() const { return share() >= MajorShare; }
  /// Whether it is raced however short and minor it is.
  bool isAlwaysRaced() const { return !Books.isLimited() && !InFineGraph; }
  /// By how much the ledger may be overdrawn for the kernel's first variants.
  double credit() const { return isMajor() ? Books.credit() : 0; }

  /// A launch has found \p Backlog calls before it on its stream.
  void noteBacklog(uint64_t Backlog) {
    constexpr uint64_t Deep = 16;
    Backlogged += ((Backlog >= Deep) - Backlogged) / 4;
    bool Dense = !paceMatters() || Pace == Spacing::Dense;
    Queued |=
        MayOverlap && Dense && Launched >= EnoughLaunches && Backlogged > 0.5;
  }
  /// A launch has turned to another stream, with \p Unawaited others under way.
  void noteNeighbours(uint64_t Unawaited) {
    constexpr uint64_t Many = 8;
    Scattered += ((Unawaited >= Many) - Scattered) / 8;
  }
  /// Whether launches that events read at \p Time end while the host is still
  /// launching on other streams. To shorten them would save nothing.
  bool hidesBehindHost(double Time) const {
    return Scattered > 0.3 && Time < HiddenTime;
  }
  /// Whether many launches follow other work directly, and could overlap it.
  bool isQueued() const { return Queued; }
  /// Whether it is too early to say that they do not.
  bool mayBeQueued() const { return MayOverlap && !Queued && !isFamiliar(); }
  /// Whether it has shown that it seldom follows other work on its stream.
  bool findsStreamIdle() const {
    return Stream && Launched >= ToFindIdle && Backlogged < 0.1;
  }
  /// Whether the program waits so often that a load will find its moment,
  /// whichever launches are seen.
  bool isAwaited() const {
    constexpr uint64_t Long = 256;
    return findsStreamIdle() || (isSparse() && !Queued && SinceWait < Long);
  }
  /// Whether launches of \p Time lose enough to the hooks to be worth passing
  /// by unseen. Behind other work only short ones do, which the host holds up.
  bool feelsHooks(double Time) const {
    return findsStreamIdle() ? Time < ShortIfIdle
                             : isFamiliar() && Time < ShortTime;
  }
  /// After how many more launches feelsHooks() may come to say yes.
  uint64_t launchesUntilKnown(double Time) const {
    static_assert(2 * ToFindPace >= ToFindIdle, "the pace is known last");
    double Goal =
        Pace == Spacing::Unknown ? Settled + ToFindPace : ToBeFamiliar;
    bool MayChange = Launched < Goal && Time < ShortIfIdle && !feelsHooks(Time);
    return MayChange ? static_cast<uint64_t>(Goal - Launched) : UINT64_MAX;
  }

  static constexpr double ShortTime = 50, HiddenTime = 25;

  Ledger &Books;
  bool MayOverlap = false;  ///< As far as the kernel and the GPU decide.
  bool InGraph = false;     ///< Where it ran last.
  bool InFineGraph = false; ///< Among nodes too short to be timed one by one.
  bool AfterBackwards = false;  ///< Of the launch at hand. See Sweep.h.
  uint64_t SinceWait = 0;       ///< Likewise. See Launch.
  double Work = 0, Saved = 0;   ///< In this run.
  const void *Stream = nullptr; ///< Where it ran last. See Ledger::addWork.

private:
  /// Sparse launches are so far apart that their overlap could not be timed,
  /// and would gain next to nothing.
  enum class Spacing : uint8_t { Unknown, Dense, Sparse };

  /// A graph is timed as a whole, and without a budget anything is tried.
  bool paceMatters() const { return Books.isLimited() && !InGraph; }
  bool isSparse() const { return Pace == Spacing::Sparse; }
  bool isFamiliar() const { return isSparse() || Launched >= ToBeFamiliar; }

  void judgePace(double Time) {
    // The first launches may be spread over the program's set-up.
    if (Settled == 0) {
      Settled = Launched;
      SettledAt = Books.now();
      return;
    }
    // Shortcuts are booked before they are taken, and so seem dense at first.
    if (isSparse() && Launched < ToBeFamiliar)
      return;
    double Gap = (Books.now() - SettledAt) / (Launched - Settled);
    Pace = paceMatters() && Gap > LongGap + 4 * Time ? Spacing::Sparse
                                                     : Spacing::Dense;
  }

  /// For a race of sequences, as many again are needed in one run.
  static constexpr double EnoughLaunches = 512;
  static constexpr double ToFindIdle = 128, ToBeFamiliar = 4096;
  static constexpr double ToFindPace = 64, LongGap = 200;
  static constexpr double ShortIfIdle = 500;
  static constexpr double MajorShare = 0.02;

  const double EarlierWork, EarlierTotal;
  double Launched = 0, Backlogged = 0, Scattered = 0;
  /// From where its pace is taken, in launches and by the clock.
  double Settled = 0, SettledAt = 0;
  Spacing Pace = Spacing::Unknown;
  bool Queued = false;
};

} // namespace jitspec

#endif
