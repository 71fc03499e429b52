// What one process does about one shape: which of its trials are worth their
// cost, which runs, and when it is timed. The race is a series of heats, in
// which the leader so far meets the variants that have been loaded since. All
// times are in microseconds.

#ifndef JITSPEC_POLICY_CONTEST_H
#define JITSPEC_POLICY_CONTEST_H

#include "Audit.h"
#include "Heat.h"
#include "Lookout.h"
#include "Stake.h"
#include <deque>

namespace jitspec {

class Contest {
public:
  /// How far a variant has come in this process.
  enum class Stage : uint8_t {
    Idle,
    Ordered,
    Loaded,
  };

  /// Gives more recipes for a shape whose trials have all been judged.
  using Explorer = std::function<std::vector<Recipe>(const Shape &)>;
  /// How many launches are timed together where one alone would not show the
  /// gain, as it lies between them.
  static constexpr uint64_t SequenceLength = 32;

  /// Unless \p Timed, it only runs the best trial that \p S names.
  Contest(Shape S, Stake &Kernel, bool Timed, Explorer More = nullptr);

  const Shape &shape() const { return Known; }
  /// In this run.
  uint64_t launches() const { return Launches; }
  Stage stage(uint32_t Trial) const { return Stages[Trial]; }
  /// Whether a variant has been ordered in this process.
  bool isUnderWay() const {
    return llvm::count(Stages, Stage::Idle) + 1 < llvm::size(Stages);
  }
  bool hasLoadedVariant() const {
    return llvm::count(Stages, Stage::Loaded) > 1;
  }
  /// Whether another trial may yet become the favourite.
  bool isOpen() const {
    return (Timed && !Known.Winner) || Stages[Known.best()] != Stage::Loaded;
  }
  /// Whether it has had a heat, and has ordered nothing for the next.
  bool isBetweenRounds() const;
  /// Whether the launches that it lets pass need not even be seen.
  bool isQuiet() const;
  /// What is worth remembering.
  Shape record() const;
  /// Why the generic kernel won only for want of a variant in this run.
  const Drop *failure() const;

  /// The idle trials that the shape's time has earned, the likeliest first.
  std::vector<uint32_t> earned() const;
  /// By how much it may overdraw the ledger.
  double credit() const { return Known.Heats ? 0 : Kernel.credit(); }
  /// Whether the ledger allows an ordered variant to be loaded now.
  bool admits(uint32_t Trial);
  void moveTo(uint32_t Trial, Stage Next) { Stages[Trial] = Next; }
  /// Takes out a variant that cannot run, or is not worth running.
  void drop(uint32_t Trial, Drop Why);
  /// Returns false if its compile time has been counted in another run.
  bool noteCompiled(uint32_t Trial, double Microseconds);
  void noteResources(uint32_t Trial, const std::optional<Resources> &Uses) {
    Known.Trials[Trial].Uses = Uses;
  }
  /// The variants on trial that have a launch which was never seen to end.
  std::vector<uint32_t> unproven() const;
  /// Asks the explorer again, although the race is decided.
  void reopen();

  /// What an untimed launch runs.
  uint32_t favourite() const;
  /// Books launches that ran \p Trial, and were no turn.
  void count(uint64_t Launches, uint32_t Trial);

  struct Turn {
    uint32_t Trial = 0;
    bool Timed = false; ///< Then report() is owed.
    uint32_t Heat = 0;  ///< None for a probe.
    bool Replayed = false;
    bool Sequence = false; ///< The time is the mean of SequenceLength launches.
    std::optional<uint32_t> Kind; ///< Of a launch that is timed by itself.
    bool Gauges = false;          ///< Its time is only for the handicaps.
    bool Audits = false;          ///< A probe whose time is also for the Audit.
  };
  /// Whether a graph that holds the kernel should ask for turns.
  bool wantsTurns();
  /// Nothing if the launch is not needed, and is to be counted. With a
  /// \p Graph, times are those of the whole graph for each of the \p Nodes that
  /// take the turn. \p Kind is from kindOfLaunch().
  std::optional<Turn> next(Dice &Random, const void *Graph = nullptr,
                           uint64_t Nodes = 1, uint32_t Kind = 0);
  bool canReplay() const {
    return !Known.Winner && !needsSequences() && (!Current || !Current->Graph);
  }
  /// A turn for a launch on a copy, which is none of the program's work.
  std::optional<Turn> replay(Dice &Random, uint32_t Kind);
  void report(const Turn &Done, std::optional<double> Microseconds);
  /// The driver has not taken a timed launch of \p Trial.
  void refuse(uint32_t Trial);
  bool isRacingIn(const void *Graph) const {
    return Current && Current->Graph == Graph;
  }
  /// Gives up the heat that \p Graph has begun.
  void withdraw(const void *Graph) {
    if (isRacingIn(Graph))
      giveUpHeat();
  }
  /// Ends a heat that knows enough, as no launch will follow.
  void conclude();

  /// How many launches may just be counted, unless the alarm goes off.
  struct Rest {
    uint64_t Launches = 0;
    std::optional<Lookout::Alarm> Alarm;
  };
  Rest rest() const;
  void noteAlarm() { Watch.noteAlarm(); }

  /// What a launch pays for the shape's guard.
  double GuardTime = 0;
  /// It assumes a value that keeps changing, and matches no launch any more.
  bool Abandoned = false;

private:
  /// Whether its launches have turned out too short, or too few, to be worth
  /// the guard. They then run the generic kernel untimed.
  bool isDormant() const;
  bool isOpen(uint32_t Trial) const;
  bool hasEarned(uint32_t Trial) const;
  double chance(uint32_t Trial) const;
  double price() const;
  double priceOfOrders(size_t New) const;
  double variantsBefore(uint32_t Trial) const;
  double risk() const;
  std::vector<uint32_t> entrants() const;
  bool overlaps(uint32_t Trial) const;
  bool isProbed() const;
  bool needsSequences() const;
  void giveUpOverlap();
  Turn take(Heat::Choice Chosen);
  Turn gauge(uint32_t Kind);
  Turn probe(uint32_t Kind);
  void rescale();
  void beginChecks();
  bool keepsTimes(llvm::ArrayRef<uint32_t> Entrants) const;
  void beginHeat(const void *Graph, bool Precise);
  bool metOtherData() const;
  void endHeat();
  void endRematch();
  void giveUpHeat();
  void decide();
  bool explore();
  double meanTime() const { return Known.Typical * Known.Kinds.weight(); }
  double throttling() const;
  void book(uint64_t Launches);

  Shape Known;
  Stake &Kernel;
  const bool Timed;
  const Explorer More;
  std::deque<Stage> Stages; ///< By trial. The ledger knows their addresses.
  struct Outings {
    bool Warm = false; ///< It has run.
    uint32_t Timed = 0, Ended = 0;
  };
  std::vector<Outings> Seen; ///< By trial, in this process.
  uint64_t Launches = 0;
  double Saving = 0; ///< Of one launch of the best trial.

  std::optional<Heat> Current;
  uint32_t Heats = 0;
  bool IsRematch = false;
  std::optional<uint32_t> Unconfirmed; ///< Won narrowly, and must win again.
  unsigned Drowned = 0;  ///< Sequences in a row that were mostly other work.
  uint64_t Refusals = 0; ///< Launches in a row that a heat or probe let pass.
  uint64_t Absence =
      0; ///< Requests of others since the heat's owner last asked.

  Lookout Watch;
  Audit Felt;
  /// While the best trial sits out, the record of the rematch that it lost.
  std::optional<Shape> Benched;
  double BenchLead = 0; ///< By how much the time on the bench is the longer.
};

} // namespace jitspec

#endif
