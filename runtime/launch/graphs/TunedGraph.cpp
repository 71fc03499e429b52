#include "TunedGraph.h"
#include "ForeignCode.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace jitspec {

static constexpr size_t MaxNodes = 4096;
/// A graph that is launched only a few times would not repay its twin.
static constexpr unsigned LaunchesBeforeTwin = 2, MaxTuningLaunches = 100'000;

std::optional<TunedGraph::Node> TunedGraph::describe(CUgraphNode Handle) {
  const Driver &D = driver();
  CUgraphNodeType Type = CU_GRAPH_NODE_TYPE_EMPTY;
  CUDA_KERNEL_NODE_PARAMS P{};
  CUkernelNodeAttrValue Cooperative{}, Cluster{};
  if (D.GraphNodeGetType(Handle, &Type) || Type != CU_GRAPH_NODE_TYPE_KERNEL ||
      D.GraphKernelNodeGetParams(Handle, &P) ||
      D.GraphKernelNodeGetAttribute(Handle, CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
                                    &Cooperative) ||
      Cooperative.cooperative ||
      (!D.GraphKernelNodeGetAttribute(
           Handle, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, &Cluster) &&
       Cluster.clusterDim.x))
    return std::nullopt;
  std::shared_ptr<KernelInstance> Kernel = Where->kernel(P.func);
  if (!Kernel || !Kernel->original().specializer() ||
      (!P.kernelParams && Kernel->takesArguments()))
    return std::nullopt;
  return Node{Handle,
              Kernel,
              {{P.gridDimX, P.gridDimY, P.gridDimZ},
               {P.blockDimX, P.blockDimY, P.blockDimZ},
               P.kernelParams,
               P.sharedMemBytes,
               nullptr,
               {},
               /*InGraph=*/true}};
}

bool TunedGraph::applyNewWinners() {
  bool Final = true, Changed = false;
  for (Node &N : Nodes) {
    std::optional<Variant *> Choice = N.tuning().decision(N.Call);
    Final &= Choice && !N.tuning().followsMemory();
    Variant *Winner = Choice.value_or(nullptr);
    if (Winner && !Winner->accepts(N.Call))
      Winner = nullptr;
    Changed |= std::exchange(N.Winner, Winner) != Winner;
  }
  if (Changed)
    applyWinners();
  return Final;
}

void TunedGraph::applyWinners() {
  const Driver &D = driver();
  // In a copy, as setting a node would free the arguments that Call reads.
  CUgraph Update = nullptr;
  if (D.GraphClone(&Update, Copy))
    return;
  for (Node &N : make_filter_range(Nodes, std::mem_fn(&Node::Winner))) {
    CUgraphNode Handle = nullptr;
    auto Params =
        retarget(N.Handle, N.Winner->function(), N.Winner->grid(N.Call));
    if (Params && !D.GraphNodeFindInClone(&Handle, N.Handle, Update))
      D.GraphKernelNodeSetParams(Handle, &*Params);
  }
  CUgraphExecUpdateResultInfo Ignored{};
  D.GraphExecUpdate(Exec, Update, &Ignored); // All or nothing.
  D.GraphDestroy(Update);
}

bool TunedGraph::adopt(CUgraph Original) {
  const Driver &D = driver();
  size_t Count = 0;

  if (D.GraphGetNodes(Original, nullptr, &Count) || !Count || Count > MaxNodes)
    return false;
  std::vector<CUgraphNode> Handles(Count);
  // Cloning fails for graphs that allocate, branch or are updated by the
  // device.
  if (D.GraphClone(&Copy, Original) ||
      D.GraphGetNodes(Copy, Handles.data(), &Count))
    return false;
  for (CUgraphNode Handle : Handles)
    if (std::optional<Node> N = describe(Handle)) {
      N->Kernel->addLaunches(1);
      N->tuning().recall(N->Call);
      Nodes.push_back(std::move(*N));
    }
  return !applyNewWinners() && !foreignCodeMayEditGraphs();
}

bool TunedGraph::launchTwin(ArrayRef<Specializer::Plan> Plans,
                            CUstream Stream) {
  if (!Twin && (Spare || (Spare = Where->Stopwatches.take())))
    Twin = TimedGraph::make(
        Copy, map_to_vector(Nodes, std::mem_fn(&Node::Handle)), Flags, *Spare);
  if (!Twin)
    return false;
  for (auto [Index, N, P] : enumerate(Nodes, Plans)) {
    if (P.Code && !P.Code->accepts(N.Call))
      return false;
    CUfunction Code =
        P.Code ? P.Code->function() : N.Kernel->original().Loaded.Function;
    if (!Twin->set(Index, Code, P.Code ? P.Code->grid(N.Call) : N.Call.Grid,
                   P.Watch))
      return false;
  }
  TwinRanLast = Twin->launch(Stream);
  if (TwinRanLast)
    Spare->stop(Stream);
  return TwinRanLast;
}

TunedGraph::Result TunedGraph::launch(StreamRecord &Record,
                                      CurrentStream &Stream) {
  // Launches of one graph never overlap, whatever their streams.
  if (std::exchange(TwinRanLast, false))
    driver().StreamWaitEvent(Stream.Handle, Spare->Stop, 0);
  if (Stopped || foreignCodeMayEditGraphs())
    return Result::Done;
  bool SameStream = std::exchange(LastStream, &Record) == &Record;
  if (applyNewWinners() || ++Launches > MaxTuningLaunches)
    return Result::Done;
  if (Launches <= LaunchesBeforeTwin || !SameStream)
    return Result::NotLaunched;

  std::vector<Specializer::Plan> Plans;
  for (Node &N : Nodes) {
    N.Call.Stream = Stream.Handle;
    N.Kernel->addLaunches(1);
    bool Asks = N.tuning().isReadingDue() || !N.tuning().decision(N.Call);
    Plans.push_back(Asks ? N.tuning().plan(N.Call)
                         : Specializer::Plan{.Code = N.Winner});
  }
  if (none_of(Plans, [](const Specializer::Plan &P) { return P.Step.Timed; }))
    return Result::NotLaunched;
  LoadGate::Work Busy(Where->Gate, Record, Stream);
  bool Ran = launchTwin(Plans, Stream.Handle);
  for (auto [N, P] : zip(Nodes, Plans))
    N.tuning().complete(P, Ran ? Specializer::Outcome::Ran
                               : Specializer::Outcome::Failed);
  return Ran ? Result::Launched : Result::Done;
}

/// They hold references to the program's user objects, so must not be left.
void TunedGraph::destroyCopies() {
  if (Twin)
    Twin->destroy();
  if (Copy)
    driver().GraphDestroy(std::exchange(Copy, nullptr));
}

void TunedGraph::stop() {
  Stopped = true;
  if (Where->isCurrent())
    destroyCopies();
}

void TunedGraph::release(bool ContextLives) {
  Stopped = true;
  if (!ContextLives && !Where->isCurrent())
    return;
  destroyCopies();
  if (Spare)
    Where->Stopwatches.giveBack(*Spare);
}

} // namespace jitspec
