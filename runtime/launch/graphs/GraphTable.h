// The program's instantiated graphs that hold kernels of ours; see
// TunedGraph.h.

#ifndef JITSPEC_LAUNCH_GRAPHTABLE_H
#define JITSPEC_LAUNCH_GRAPHTABLE_H

#include "Context.h"

namespace jitspec {

class Shortcuts;
class TunedGraph;

class GraphTable {
public:
  /// \p Exec has just been made from \p Graph, and the program has yet to see
  /// it. \p MayBeEdited tells whether unseen code could change it.
  void start(Context &Where, CUgraphExec Exec, CUgraph Graph, uint64_t Flags,
             bool (*MayBeEdited)());
  /// The program is about to change \p Exec.
  void stop(CUgraphExec Exec);
  /// \p Destroy is the program's call that destroys \p Exec, if there is one,
  /// and returns whether it did.
  void forget(CUgraphExec Exec, llvm::function_ref<bool()> Destroy = nullptr);

  /// Returns true if it has run the graph's work, so that \p Exec must not be
  /// launched. \p Direct may be null.
  bool launch(Context &Where, CUgraphExec Exec, StreamRecord &Record,
              CurrentStream &Stream, Shortcuts *Direct);
  /// Hands the counts of replays to the kernels.
  void flush();

private:
  std::shared_ptr<TunedGraph> find(CUgraphExec Exec, bool Remove);

  std::mutex Mutex;
  llvm::DenseMap<CUgraphExec, std::shared_ptr<TunedGraph>> Graphs;
  std::atomic<size_t> Size = 0; ///< Spares other graphs the lock.
  std::atomic<uint64_t> Started = 0;
};

} // namespace jitspec

#endif
