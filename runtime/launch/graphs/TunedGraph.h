// A variant goes only into an instantiated graph, never into the graph that the
// program can read. Every edit of an instantiated node sets its kernel together
// with its arguments, so whoever makes one also removes the variant.
//
// Variants that are decided at instantiation go in then. For the others, a
// timed twin runs in the graph's place until they are. That, and switching
// later, rely on our copy of the graph being current: they stop at the first
// edit, and are not begun if code that we do not see could make one.

#ifndef JITSPEC_LAUNCH_TUNEDGRAPH_H
#define JITSPEC_LAUNCH_TUNEDGRAPH_H

#include "Context.h"
#include "TimedGraph.h"

namespace jitspec {

class TunedGraph {
public:
  TunedGraph(Context &Where, CUgraphExec Exec, uint64_t Flags)
      : Where(Where.shared_from_this()), Exec(Exec), Flags(Flags) {}

  /// Returns whether there is more to do at later launches.
  bool adopt(CUgraph Original);

  enum class Result : uint8_t { Launched, NotLaunched, Done };
  Result launch(StreamRecord &Record, CurrentStream &Stream);
  /// Gives up the copy and the twin, but not the fence.
  void stop();
  /// \p ContextLives: that is known, although it need not be current.
  void release(bool ContextLives = false);

  /// Kept alive, since a graph can outlast what we know of its context.
  const std::shared_ptr<Context> Where;
  std::mutex Mutex;

private:
  struct Node {
    CUgraphNode Handle; ///< In Copy.
    std::shared_ptr<KernelInstance> Kernel;
    Launch Call;
    Variant *Winner = nullptr; ///< What the instantiated graph runs for it.

    Specializer &tuning() const { return *Kernel->original().specializer(); }
  };
  std::optional<Node> describe(CUgraphNode Handle);
  /// Returns whether every node is decided for good.
  bool applyNewWinners();
  void applyWinners();
  void destroyCopies();
  bool launchTwin(llvm::ArrayRef<Specializer::Plan> Plans, CUstream Stream);

  const CUgraphExec Exec;
  const uint64_t Flags;
  CUgraph Copy = nullptr;
  std::vector<Node> Nodes;
  std::unique_ptr<TimedGraph> Twin;
  std::optional<Stopwatch> Spare;
  bool TwinRanLast = false; ///< Then Spare->Stop was recorded after it.
  const StreamRecord *LastStream = nullptr;
  bool Stopped = false;
  unsigned Launches = 0;
};

} // namespace jitspec

#endif
