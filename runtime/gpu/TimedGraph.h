// A twin of a graph, in which some kernels can be exchanged. Launched in the
// graph's place, it does the same work. It may have a pair of events around
// each of those kernels, to tell roughly how long they take. Or some of them
// may start while the kernel before them is still ending.

#ifndef JITSPEC_GPU_TIMEDGRAPH_H
#define JITSPEC_GPU_TIMEDGRAPH_H

#include "Facts.h"
#include "Stopwatch.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"

namespace jitspec {

class TimedGraph {
public:
  /// Null if that cannot be done. It has events if there is a \p Spare, which
  /// is recorded where nothing is timed. A kernel that is \p Early must be set
  /// to code that waits for the one before it.
  static std::unique_ptr<TimedGraph> make(CUgraph Graph,
                                          llvm::ArrayRef<CUgraphNode> Kernels,
                                          const llvm::BitVector &Early,
                                          uint64_t Flags,
                                          std::optional<Stopwatch> Spare);
  /// Its context must be current. Launches that are queued still run.
  void destroy();

  /// Sets what the next launch runs for Kernels[Index].
  bool set(size_t Index, CUfunction Function, Extent Grid, Extent Block);
  /// Null if it has never been set, and so runs what the graph does.
  CUfunction function(size_t Index) const { return Nodes[Index].Function; }
  /// Sets what times it, in a twin with events.
  bool time(size_t Index, std::optional<Stopwatch> Watch);
  bool launch(CUstream Stream);

  bool hasEvents() const { return Spare.Start; }
  const llvm::BitVector &early() const { return Early; }

private:
  struct Node {
    CUgraphNode Kernel = nullptr, Start = nullptr, Stop = nullptr;
    CUevent Timing = nullptr;
    CUfunction Function = nullptr;
  };
  bool surround(Node &N);
  bool startEarly(CUgraphNode Kernel);

  CUgraph Graph = nullptr;
  CUgraphExec Exec = nullptr;
  Stopwatch Spare;
  llvm::BitVector Early;
  std::vector<Node> Nodes;
};

/// The parameters of a kernel node, with another function, grid and block.
std::optional<CUDA_KERNEL_NODE_PARAMS>
retarget(CUgraphNode Node, CUfunction Function, Extent Grid, Extent Block);

} // namespace jitspec

#endif
