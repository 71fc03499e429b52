// Carries out the policy for one kernel in one context. The Tuner decides; the
// VariantSet orders and loads, the Measurer times, the MemoryMonitor reads, the
// Verifier checks, the Replayer races on copies, the Chronicler logs and saves,
// and the RouteTable serves the decisions to launches. This only says who goes
// when, under one lock.

#ifndef JITSPEC_LAUNCH_SPECIALIZER_H
#define JITSPEC_LAUNCH_SPECIALIZER_H

#include "Chronicler.h"
#include "LoadGate.h"
#include "Measurer.h"
#include "MemoryMonitor.h"
#include "PollList.h"
#include "Replayer.h"
#include "RouteTable.h"
#include "Verifier.h"

namespace jitspec {

class Specializer : public Pollable,
                    public std::enable_shared_from_this<Specializer> {
public:
  /// These must last until unload().
  struct Collaborators {
    Services &Support;
    LoadGate &Gate;
    StopwatchPool &Stopwatches;
    PinnedPool &Pinned;
    PollList &Polled;
  };

  struct Plan {
    Tuner::Step Step;
    Variant *Code = nullptr; ///< Null for an untimed generic launch.
    std::optional<Stopwatch> Watch;
    uint64_t Launches = 1; ///< That the stopwatch is for.
  };

  Specializer(Subject Kernel, Collaborators With);

  /// Loads what \p First needs if it is given, and what else earlier runs used,
  /// at a moment when a stock build would load too.
  void preload(const Launch *First);

  /// Counts a launch and gives its variant, or null for the generic kernel.
  /// Nothing if plan() must be asked. Takes no lock.
  std::optional<Variant *> decision(const Launch &L) {
    return Memory.isDue() ? std::nullopt : Routes.paceOf(L).pass();
  }
  /// Whether passQuietly() is worth calling.
  bool mayBeQuiet() const { return Quiet.load(std::memory_order_relaxed); }
  /// Counts launches like \p L ahead, which need not be seen. Returns how many.
  uint32_t passQuietly(const Launch &L) {
    constexpr uint32_t Fewest = 16, Most = 1024;
    return Routes.paceOf(L).passAhead(Fewest, Most);
  }

  /// The launch's stream must not be capturing. The plan is owed to complete().
  Plan plan(const Launch &L);
  enum class Outcome : uint8_t { Ran, Refused, Failed };
  void complete(const Plan &P, Outcome Result);

  /// What a node of a graph runs until it is visited again.
  struct Standing {
    std::optional<size_t> Shape;
    uint32_t Trial = 0;
    Variant *Code = nullptr;
    bool Open = false; ///< It may yet change, even if the data do not.
    bool WantsSurvey = false, WantsTurns = false;
    bool Hurries = false; ///< The next visit will bring it further.
    double Credit = 0;    ///< See Stake::credit().
  };
  /// Without a stream in \p L, it only says what is known.
  Standing visit(const Launch &L);
  /// Books the replays of a node.
  void count(const Standing &Node, uint64_t Replays);
  /// Times a node that matches no shape, unless its time is \p Known.
  Plan survey(std::optional<double> Known);
  /// A plan for \p Nodes of one shape in \p Graph, which is timed as a whole.
  /// Nothing if the graph has no heat, and an empty plan while it must wait.
  std::optional<Plan> turn(const Launch &L, size_t Shape, const void *Graph,
                           uint64_t Nodes);
  /// \p Graph will ask for no more turns.
  void withdraw(size_t Shape, const void *Graph);

  Need poll(bool Drained) override;
  /// Books all launches, and returns the kernel's time in this run. Reads
  /// timings only if \p InContext.
  double tally(bool InContext);
  /// Orders what the next run will want, and saves the profile. Unless it
  /// \p Must, it does only what the ledger affords.
  void finish(uint64_t Launches, bool InContext, bool Must);
  /// Orders and loads nothing more. \p FreeCode needs the context to be
  /// current.
  void unload(bool FreeCode);

  /// The cache key of the variant that was chosen last.
  std::optional<std::string> chosenKey();

private:
  using Lock = std::unique_lock<std::mutex>;
  /// What a call knows of whether it may load.
  struct Moment {
    CUstream Current = nullptr;
    bool Drained = false; ///< Both as for the LoadGate.
    bool FirstUse = false;
  };

  Ledger &books() const { return Policy.Part.Books; }
  void collect(bool WaitForReading = false);
  void propose(bool Last);
  void publish();
  void interrupt(Route &R);
  Need advance(Route &R, Lock &Held, Moment Now);
  /// Brings all up to date for \p L. If no shape matches, gives its step.
  Route *meet(const Launch &L, Lock &Held, Tuner::Step &Unmatched);
  void replayFirst(const Launch &L, Tuner::Step &Unmatched);
  std::optional<Plan> planSequence(const Launch &L, Route &R);
  Plan planRoute(const Launch &L, Route &R);
  Plan planFor(const Launch &L, const Tuner::Step &Step);
  Standing standing(const Launch &L, Route &R);
  void begin(Plan &P);
  Need awaited() const;

  const Subject Target;
  const Collaborators With;

  std::mutex Mutex;
  Chronicler News;
  Tuner Policy;
  Measurer Timer;
  RouteTable Routes;
  VariantSet Variants;
  Variant Generic;
  MemoryMonitor Memory;
  Replayer Replays;
  std::optional<Verifier> Checks;
  const Variant *LastChosen = nullptr;
  bool Unloaded = false;
  std::atomic<bool> Quiet = false;
};

} // namespace jitspec

#endif
