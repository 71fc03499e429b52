// A twin of a graph, in which some kernels can be exchanged. Launched in the
// graph's place, it does the same work. It may have a pair of events around
// each of those kernels, to tell roughly how long they take.

#ifndef JITSPEC_GPU_TIMEDGRAPH_H
#define JITSPEC_GPU_TIMEDGRAPH_H

#include "Facts.h"
#include "Stopwatch.h"
#include "llvm/ADT/ArrayRef.h"

namespace jitspec {

class TimedGraph {
public:
  /// Null if that cannot be done. It has events if there is a \p Spare, which
  /// is recorded where nothing is timed.
  static std::unique_ptr<TimedGraph> make(CUgraph Graph,
                                          llvm::ArrayRef<CUgraphNode> Kernels,
                                          uint64_t Flags,
                                          std::optional<Stopwatch> Spare);
  /// Its context must be current. Launches that are queued still run.
  void destroy();

  /// Sets what the next launch runs for Kernels[Index].
  bool set(size_t Index, CUfunction Function, Extent Grid, Extent Block);
  /// Sets what times it, in a twin with events.
  bool time(size_t Index, std::optional<Stopwatch> Watch);
  bool launch(CUstream Stream);

private:
  struct Node {
    CUgraphNode Kernel = nullptr, Start = nullptr, Stop = nullptr;
    CUevent Timing = nullptr;
  };
  bool surround(Node &N);

  CUgraph Graph = nullptr;
  CUgraphExec Exec = nullptr;
  Stopwatch Spare;
  std::vector<Node> Nodes;
};

/// The parameters of a kernel node, with another function, grid and block.
std::optional<CUDA_KERNEL_NODE_PARAMS>
retarget(CUgraphNode Node, CUfunction Function, Extent Grid, Extent Block);

} // namespace jitspec

#endif
