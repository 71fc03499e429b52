// The three ways in which a graph is timed. First it is timed as it is. If its
// kernels are long enough to matter, a survey with events around each node then
// shows roughly which do. Races are timed as a whole, in a twin without those
// events, for one shape at a time. An instantiated graph cannot change its
// edges, so a twin also stands in for good once an overlapped variant has won.
// All times are in microseconds.

#ifndef JITSPEC_LAUNCH_GRAPHTIMER_H
#define JITSPEC_LAUNCH_GRAPHTIMER_H

#include "Context.h"
#include "TimedGraph.h"

namespace jitspec {

struct GraphNode {
  CUgraphNode Handle; ///< In the copy.
  std::shared_ptr<KernelInstance> Kernel;
  Launch Call;
  Specializer::Standing Now; ///< What the instantiated graph runs for it.
  uint64_t Booked = 0;       ///< Replays that its specializer has counted.

  Specializer &tuning() const { return *Kernel->original().specializer(); }
};

/// Each way takes the place of one replay, and returns whether it has run the
/// graph's work.
class GraphTimer {
public:
  GraphTimer(Context &Where, std::vector<GraphNode> &Nodes, const CUgraph &Copy,
             uint64_t Flags)
      : Where(Where), Nodes(Nodes), Copy(Copy), Flags(Flags) {}

  struct Replay {
    StreamRecord &Record;
    CurrentStream &Stream;
  };
  /// Launches of one graph never overlap, whatever their streams. So this must
  /// precede any but that of overlap().
  void awaitTwin(CUstream Stream);

  bool timeWhole(CUgraphExec Exec, Replay At);
  /// Nothing until that time has come in.
  std::optional<double> wholeTime();
  bool isTimingWhole() const { return Whole.has_value(); }

  bool survey(Replay At);

  /// Chooses a node that wants turns, if the twin can be afforded.
  void beginRace();
  bool isRacing() const { return !Racers.empty(); }
  bool race(Replay At);
  /// The context need not be current.
  void endRace();

  /// Runs the twin if the winners need edges that the graph lacks.
  bool overlap(Replay At);
  bool mayOverlap() const { return Standing != Plain; }
  /// The nodes' winners have changed.
  void noteWinners() { Standing = Unknown; }

  /// The driver has refused something, and would again.
  bool hasFailed() const { return Failed; }
  /// With \p Needless, it keeps one that stands in for good.
  void destroyTwins(bool Needless = false);
  /// Gives back the events. The context must live.
  void release();

  /// The most by which one of the nodes may overdraw the ledger.
  double credit() const;

  size_t AllNodes = 0; ///< Including those that are not ours.

private:
  bool affordsTwin(bool WithEvents) const;
  /// \p Racing is what the Racers run, if they are to take a turn.
  bool prepareTwin(bool WithEvents,
                   std::optional<Variant *> Racing = std::nullopt);
  bool set(size_t Index, Variant *Code);
  bool finishTurn(Replay At);
  bool launchTwin(Replay At, std::optional<Stopwatch> Watch);

  Context &Where;
  std::vector<GraphNode> &Nodes;
  const CUgraph &Copy;
  const uint64_t Flags;
  std::optional<Stopwatch> Whole, Spare;
  std::optional<double> WholeTime;
  /// The one used last, and one with other edges that takes turns with it.
  std::unique_ptr<TimedGraph> Twin, Other;
  /// Whether the winners overlap. If so, Twin is ready to run them.
  enum : uint8_t { Unknown, Plain, Overlapped } Standing = Unknown;
  bool TwinRanLast = false; ///< Then Spare->Stop was recorded after it.
  bool Failed = false;
  unsigned Surveys = 0;
  std::vector<size_t> Racers; ///< The nodes of the shape that has the twin.
  size_t NextRacer = 0;
  /// The turn whose code the twin has run once, and which is yet to be timed.
  std::optional<Specializer::Plan> Settled;
};

} // namespace jitspec

#endif
