#include "TimedGraph.h"

using namespace llvm;

namespace jitspec {

static bool ok(CUresult Result) { return Result == CUDA_SUCCESS; }

std::optional<CUDA_KERNEL_NODE_PARAMS>
retarget(CUgraphNode Node, CUfunction Function, Extent Grid, Extent Block) {
  CUDA_KERNEL_NODE_PARAMS Params{};
  if (!ok(driver().GraphKernelNodeGetParams(Node, &Params)))
    return std::nullopt;
  Params.func = Function;
  Params.gridDimX = Grid.X;
  Params.gridDimY = Grid.Y;
  Params.gridDimZ = Grid.Z;
  Params.blockDimX = Block.X;
  Params.blockDimY = Block.Y;
  Params.blockDimZ = Block.Z;
  Params.kern = nullptr;
  Params.ctx = nullptr;
  return Params;
}

/// The nodes on one side of \p Node. Fails for any but ordinary edges.
static std::optional<std::vector<CUgraphNode>>
neighbours(decltype(Driver::GraphNodeGetDependencies) Query, CUgraphNode Node) {
  size_t Count = 0;
  if (!ok(Query(Node, nullptr, nullptr, &Count)))
    return std::nullopt;
  std::vector<CUgraphNode> Nodes(Count);
  if (Count && !ok(Query(Node, Nodes.data(), nullptr, &Count)))
    return std::nullopt;
  return Nodes;
}

bool TimedGraph::surround(Node &N) {
  const Driver &D = driver();
  auto Before = neighbours(D.GraphNodeGetDependencies, N.Kernel);
  auto After = neighbours(D.GraphNodeGetDependentNodes, N.Kernel);
  auto Link = [&](CUgraphNode From, CUgraphNode To) {
    return ok(D.GraphAddDependencies(Graph, &From, &To, nullptr, 1));
  };
  return Before && After &&
         ok(D.GraphAddEventRecordNode(&N.Start, Graph, Before->data(),
                                      Before->size(), Spare.Start)) &&
         ok(D.GraphAddEventRecordNode(&N.Stop, Graph, &N.Kernel, 1,
                                      Spare.Stop)) &&
         Link(N.Start, N.Kernel) &&
         all_of(*After, [&](CUgraphNode Next) { return Link(N.Stop, Next); });
}

/// Only an ordinary edge from one kernel is changed.
bool TimedGraph::startEarly(CUgraphNode Kernel) {
  const Driver &D = driver();
  auto Before = neighbours(D.GraphNodeGetDependencies, Kernel);
  CUgraphNodeType Type = CU_GRAPH_NODE_TYPE_EMPTY;
  if (!Before || Before->size() != 1 ||
      !ok(D.GraphNodeGetType(Before->front(), &Type)) ||
      Type != CU_GRAPH_NODE_TYPE_KERNEL)
    return true;
  const CUgraphEdgeData Edge{.from_port =
                                 CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC,
                             .type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC};
  return ok(D.GraphRemoveDependencies(Graph, Before->data(), &Kernel, nullptr,
                                      1)) &&
         ok(D.GraphAddDependencies(Graph, Before->data(), &Kernel, &Edge, 1));
}

std::unique_ptr<TimedGraph> TimedGraph::make(CUgraph Graph,
                                             ArrayRef<CUgraphNode> Kernels,
                                             const BitVector &Early,
                                             uint64_t Flags,
                                             std::optional<Stopwatch> Spare) {
  const Driver &D = driver();
  auto Twin = std::make_unique<TimedGraph>();
  Twin->Spare = Spare.value_or(Stopwatch());
  Twin->Early = Early;
  bool Good = ok(D.GraphClone(&Twin->Graph, Graph));
  for (auto [Index, Kernel] : enumerate(Kernels)) {
    Node &N = Twin->Nodes.emplace_back();
    Good = Good && ok(D.GraphNodeFindInClone(&N.Kernel, Kernel, Twin->Graph)) &&
           (!Spare || Twin->surround(N)) &&
           (!Early[Index] || Twin->startEarly(N.Kernel));
  }
  if (Good && ok(D.GraphInstantiate(&Twin->Exec, Twin->Graph, Flags)))
    return Twin;
  Twin->destroy();
  return nullptr;
}

void TimedGraph::destroy() {
  if (Exec)
    driver().GraphExecDestroy(std::exchange(Exec, nullptr));
  if (Graph)
    driver().GraphDestroy(std::exchange(Graph, nullptr));
}

bool TimedGraph::set(size_t Index, CUfunction Function, Extent Grid,
                     Extent Block) {
  CUgraphNode Kernel = Nodes[Index].Kernel;
  auto Params = retarget(Kernel, Function, Grid, Block);
  if (!Params ||
      !ok(driver().GraphExecKernelNodeSetParams(Exec, Kernel, &*Params)))
    return false;
  Nodes[Index].Function = Function;
  return true;
}

bool TimedGraph::time(size_t Index, std::optional<Stopwatch> Watch) {
  const Driver &D = driver();
  Node &N = Nodes[Index];
  Stopwatch Events = Watch.value_or(Spare);
  return std::exchange(N.Timing, Events.Stop) == Events.Stop ||
         (ok(D.GraphExecEventRecordNodeSetEvent(Exec, N.Start, Events.Start)) &&
          ok(D.GraphExecEventRecordNodeSetEvent(Exec, N.Stop, Events.Stop)));
}

bool TimedGraph::launch(CUstream Stream) {
  return ok(driver().GraphLaunch(Exec, Stream));
}

} // namespace jitspec
