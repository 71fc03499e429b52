// A twin of a graph with a pair of events around some of its kernels. Launched
// in the graph's place, it does the same work and tells how long each took.

#ifndef JITSPEC_GPU_TIMEDGRAPH_H
#define JITSPEC_GPU_TIMEDGRAPH_H

#include "Facts.h"
#include "Stopwatch.h"
#include "llvm/ADT/ArrayRef.h"

namespace jitspec {

class TimedGraph {
public:
  /// Null if that cannot be done. \p Spare is recorded where nothing is timed.
  static std::unique_ptr<TimedGraph> make(CUgraph Graph,
                                          llvm::ArrayRef<CUgraphNode> Kernels,
                                          uint64_t Flags, Stopwatch Spare);
  /// Its context must be current. Launches that are queued still run.
  void destroy();

  /// Sets what the next launch runs for Kernels[Index], and what times it.
  bool set(size_t Index, CUfunction Function, Extent Grid,
           std::optional<Stopwatch> Watch);
  bool launch(CUstream Stream);

private:
  struct Node {
    CUgraphNode Kernel = nullptr, Start = nullptr, Stop = nullptr;
    CUfunction Function = nullptr;
    CUevent Timing = nullptr;
  };
  bool surround(Node &N);

  CUgraph Graph = nullptr;
  CUgraphExec Exec = nullptr;
  Stopwatch Spare;
  std::vector<Node> Nodes;
};

/// The parameters of a kernel node, with another function and grid.
std::optional<CUDA_KERNEL_NODE_PARAMS>
retarget(CUgraphNode Node, CUfunction Function, Extent Grid);

} // namespace jitspec

#endif
