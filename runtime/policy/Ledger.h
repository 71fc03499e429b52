// Keeps the account of the process, and says what it can afford: a share of the
// time that has passed, and a part of what its winners have saved. All times
// are in microseconds.

#ifndef JITSPEC_POLICY_LEDGER_H
#define JITSPEC_POLICY_LEDGER_H

#include "Account.h"
#include "llvm/ADT/DenseMap.h"
#include <functional>
#include <mutex>

namespace jitspec {

/// The time on a clock that only goes forward.
double steadyNow();

/// Safe to use from many threads.
class Ledger {
public:
  /// What a pair of events adds to a launch, and to the time that it reads.
  static constexpr double TimingCost = 5;

  /// What a launch pays for asking the tuner, whose data are seldom in a cache.
  static constexpr double AskingCost = 6;

  /// Without a \p Share, everything is affordable. The run began at \p Began.
  Ledger(std::optional<double> Share, double Began,
         std::function<double()> Now = steadyNow);

  /// Charges the time for which it lives, less that of the meters inside it.
  /// With no \p Kind, the time is the program's own.
  class Meter {
  public:
    Meter(Ledger &Books, std::optional<Cost> Kind);
    ~Meter();
    Meter(const Meter &) = delete;

    /// The GPU has had work all the while. The budget still pays, as it cannot
    /// know that beforehand, but the account pays only the hostShare().
    void hide() { IsHidden = true; }

  private:
    Ledger &Books;
    std::optional<Cost> Kind;
    Meter *Outer;
    double Start;
    Costs Charged{}; ///< By the meters inside it.
    bool IsHidden = false;
  };

  /// A kernel is used for the first time.
  void addKernel();
  /// A kernel has a profile, which \p Earlier wrote.
  void noteEarlierRun(const Account &Earlier);
  /// The kernels are done, so no cost can fall among them any more.
  void close();

  void spend(Cost Kind, double Time);
  void save(double Time);
  /// The run lasts at least as long as the work of one \p Stream, which may be
  /// null.
  void addWork(double Time, const void *Stream);
  void noteLoad(double Time);
  void forbidHolding();
  /// A launch has looked whether its stream had run out of work.
  void noteStream(bool WasIdle);
  /// \p Change more workers now compile beside the program.
  void addWorkers(int Change);

  double now() const { return Now(); }
  bool isLimited() const { return Share.has_value(); }
  bool affords(double Time) const;
  /// Whether to write one more profile at exit. What is decided was written
  /// then, so this is mostly for the report, and gets little.
  bool affordsRecord() const;
  /// As affords(), after what those that have more to win are waiting for.
  /// If the answer is no, \p Bidder waits too.
  bool grants(const void *Bidder, double Value, double Time, double Credit = 0);
  /// What was spent on starting each kernel and on the first looks at it, which
  /// is done whatever the balance. With many kernels that debt would hold up
  /// the very variants that can repay it, so those may overdraw by as much. In
  /// a first run, the same goes for compiles.
  double credit() const;

  /// How much of the GPU's time a kernel with hopes may take before it asks
  /// again. Asking has a cost too, which must not keep the ledger poor.
  double rest(double Credit = 0) const;
  /// The same for a kernel that has nothing to hope for.
  static constexpr double LongRest = 100'000;

  /// What loading a variant has cost so far.
  double loadPrice() const;
  /// What a compile of that \p Time beside the program would cost it.
  double compilePrice(double Time) const;
  /// For how much of the run the GPU waits for the host. That much is felt of
  /// a cost that need not delay the launch at hand.
  double hostShare() const;
  double work() const;
  bool mayHold() const;
  Account account() const;

private:
  void hide(const Costs &Times);
  double elapsed() const;
  double saved() const;
  double starved() const;
  double compileCost() const;
  double forgiven() const;
  double earning() const;
  double balance() const;

  struct Bid {
    double Value, Time, Expires;
  };

  const std::optional<double> Share;
  const std::function<double()> Now;
  const double Began;
  mutable std::mutex Mutex;
  Account Books;
  Costs Hidden{};               ///< A part of what is spent.
  std::optional<double> Opened; ///< When the first kernel was used.
  bool Closed = false, IsFirstRun = true;
  llvm::SmallDenseMap<const void *, double, 8> StreamWork;
  double LoadTime = 300, Loads = 1;
  double Looks = 0, IdleLooks = 0; ///< See noteStream().
  /// The workers' time so far is this, plus the present for each that runs.
  double WorkerTime = 0;
  int Workers = 0;
  llvm::DenseMap<const void *, Bid> Bids;
};

} // namespace jitspec

#endif
