// A variant goes only into an instantiated graph, never into the graph that the
// program can read. Every edit of an instantiated node sets its kernel together
// with its arguments, so whoever makes one also removes the variant.
//
// Variants that are known at instantiation go in then. Later, the nodes are
// visited now and then, and a twin runs in the graph's place when one of them
// is to be timed, or overlapped. Both rely on our copy of the graph being
// current: they stop at the first edit, and are not begun if code that we do
// not see could make one. Replays are counted in any case.

#ifndef JITSPEC_LAUNCH_TUNEDGRAPH_H
#define JITSPEC_LAUNCH_TUNEDGRAPH_H

#include "GraphTimer.h"
#include "Shortcuts.h"

namespace jitspec {

class TunedGraph : public Pollable,
                   public std::enable_shared_from_this<TunedGraph> {
public:
  TunedGraph(Context &Where, CUgraphExec Exec, uint64_t Flags,
             bool (*MayBeEdited)())
      : Where(Where.shared_from_this()), Exec(Exec), MayBeEdited(MayBeEdited),
        Timer(Where, Nodes, Copy, Flags) {}

  /// Returns whether it has a kernel of ours.
  bool adopt(CUgraph Original);

  /// Returns true if it has run the graph's work.
  bool launch(StreamRecord &Record, CurrentStream &Stream);
  /// Lets the next replays go unseen, if the GPU waits for each and they are
  /// short.
  void openShortcut(Shortcuts &Direct, const StreamRecord &Record);
  /// Hands the count of replays to the kernels.
  void flush();
  /// The program is about to change the instantiated graph.
  void noteEdit();
  /// \p ContextLives: that is known, although it need not be current.
  void release(bool ContextLives = false);

  /// Takes the lock itself.
  Need poll(bool Drained) override;

  /// Kept alive, since a graph can outlast what we know of its context.
  const std::shared_ptr<Context> Where;
  std::mutex Mutex;

private:
  std::optional<GraphNode> describe(CUgraphNode Handle);
  /// Returns whether any node may yet change.
  bool visit(CUstream Stream);
  void applyWinners();
  bool race(GraphTimer::Replay At);
  bool tune(StreamRecord &Record, CurrentStream &Stream);
  /// Gives up the copy and the twin, but not the fence.
  void stop();
  void destroyCopies();

  const CUgraphExec Exec;
  bool (*const MayBeEdited)();
  CUgraph Copy = nullptr;
  std::vector<GraphNode> Nodes;
  GraphTimer Timer;
  const StreamRecord *LastStream = nullptr;
  bool Stopped = false, Edited = false, HadShortcut = false;
  uint64_t Replays = 0, Flushed = 0, NextVisit = 0;
  uint64_t Refusals = 0; ///< Of turns in its heat, in a row.
  double Hurried = 0; ///< Replays between visits, while a node is in a hurry.
};

} // namespace jitspec

#endif
