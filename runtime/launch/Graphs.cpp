// A variant goes only into an instantiated graph, never into the graph that the
// program can read. Every edit of an instantiated node sets its kernel together
// with its arguments, so whoever makes one also removes the variant.
//
// Variants that are decided at instantiation go in then. For the others, a
// timed twin runs in the graph's place until they are. That, and switching
// later, rely on our copy of the graph being current: they stop at the first
// edit, and are not begun if code that we do not see could make one.

#include "Graphs.h"
#include "ForeignCode.h"
#include "ThreadState.h"
#include "TimedGraph.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace jitspec {
namespace {

constexpr size_t MaxNodes = 4096;
/// A graph that is launched only a few times would not repay its twin.
constexpr unsigned LaunchesBeforeTwin = 2, MaxTuningLaunches = 100'000;

class TunedGraph {
public:
  TunedGraph(Context &Where, CUgraphExec Exec, uint64_t Flags)
      : ContextID(Where.ID), Where(Where), Exec(Exec), Flags(Flags) {}

  /// Returns whether there is more to do at later launches.
  bool adopt(CUgraph Original);

  enum class Result : uint8_t { Launched, NotLaunched, Done };
  Result launch(StreamRecord &Record, CurrentStream &Stream);
  /// Gives up the copy and the twin, but not the fence.
  void stop();
  void release();

  const uint64_t ContextID;
  std::mutex Mutex;

private:
  struct Node {
    CUgraphNode Handle; ///< In Copy.
    std::shared_ptr<KernelInstance> Kernel;
    Launch Shape;
  };
  std::optional<Node> describe(CUgraphNode Handle);
  /// Returns whether every node is decided.
  bool applyNewWinners();
  void applyWinners();
  bool launchTwin(ArrayRef<Specializer::Plan> Plans, CUstream Stream);

  Context &Where;
  const CUgraphExec Exec;
  const uint64_t Flags;
  CUgraph Copy = nullptr;
  std::vector<Node> Nodes;
  std::unique_ptr<TimedGraph> Twin;
  std::optional<Stopwatch> Spare;
  bool TwinRanLast = false; ///< Then Spare->Stop was recorded after it.
  const StreamRecord *LastStream = nullptr;
  unsigned Launches = 0;
  size_t Applied = 0; ///< How many winners the graph has.
};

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
  std::shared_ptr<KernelInstance> Kernel = Where.kernel(P.func);
  if (!Kernel || !Kernel->specializer() ||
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
  size_t Decided = 0, Winners = 0;
  for (const Node &N : Nodes)
    if (std::optional<Variant *> Choice =
            N.Kernel->specializer()->decision(N.Shape)) {
      ++Decided;
      Winners += *Choice != nullptr;
    }
  if (std::exchange(Applied, Winners) != Winners)
    applyWinners();
  return Decided == Nodes.size();
}

void TunedGraph::applyWinners() {
  const Driver &D = driver();
  CUgraph Update = nullptr;
  bool Changed = false;
  for (Node &N : Nodes) {
    Variant *Winner =
        N.Kernel->specializer()->decision(N.Shape).value_or(nullptr);
    if (!Winner || !Winner->accepts(N.Shape))
      continue;
    // In a copy, as setting a node would free the arguments that Shape reads.
    CUgraphNode Handle = nullptr;
    auto Params = retarget(N.Handle, Winner->function(), Winner->grid(N.Shape));
    Changed |= Params && (Update || !D.GraphClone(&Update, Copy)) &&
               !D.GraphNodeFindInClone(&Handle, N.Handle, Update) &&
               !D.GraphKernelNodeSetParams(Handle, &*Params);
  }
  CUgraphExecUpdateResultInfo Ignored{};
  if (Changed)
    D.GraphExecUpdate(Exec, Update, &Ignored); // All or nothing.
  if (Update)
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
      N->Kernel->specializer()->recall(N->Shape);
      Nodes.push_back(std::move(*N));
    }
  return !applyNewWinners() && !foreignCodeMayEditGraphs();
}

bool TunedGraph::launchTwin(ArrayRef<Specializer::Plan> Plans,
                            CUstream Stream) {
  if (!Twin && (Spare || (Spare = Where.Stopwatches.take())))
    Twin = TimedGraph::make(
        Copy, map_to_vector(Nodes, std::mem_fn(&Node::Handle)), Flags, *Spare);
  if (!Twin)
    return false;
  for (auto [Index, N, P] : enumerate(Nodes, Plans)) {
    if (P.Code && !P.Code->accepts(N.Shape))
      return false;
    CUfunction Code =
        P.Code ? P.Code->function() : N.Kernel->prototype().Function;
    if (!Twin->set(Index, Code, P.Code ? P.Code->grid(N.Shape) : N.Shape.Grid,
                   P.Watch))
      return false;
  }
  TwinRanLast = Twin->launch(Stream);
  if (TwinRanLast)
    driver().EventRecord(Spare->Stop, Stream);
  return TwinRanLast;
}

TunedGraph::Result TunedGraph::launch(StreamRecord &Record,
                                      CurrentStream &Stream) {
  // Launches of one graph never overlap, whatever their streams.
  if (std::exchange(TwinRanLast, false))
    driver().StreamWaitEvent(Stream.Handle, Spare->Stop, 0);
  if (!Copy || foreignCodeMayEditGraphs())
    return Result::Done;
  bool SameStream = std::exchange(LastStream, &Record) == &Record;
  if (applyNewWinners() || ++Launches > MaxTuningLaunches)
    return Result::Done;
  if (Launches <= LaunchesBeforeTwin || !SameStream)
    return Result::NotLaunched;

  std::vector<Specializer::Plan> Plans;
  for (Node &N : Nodes) {
    N.Shape.Stream = Stream.Handle;
    N.Kernel->addLaunches(1);
    Plans.push_back(N.Kernel->specializer()->plan(N.Shape));
  }
  if (none_of(Plans, [](const Specializer::Plan &P) { return P.Step.Timed; }))
    return Result::NotLaunched;
  StreamTracker::Work Busy(Where.Streams, Record, Stream);
  bool Ran = launchTwin(Plans, Stream.Handle);
  for (auto [N, P] : zip(Nodes, Plans))
    N.Kernel->specializer()->complete(P, Ran ? Specializer::Outcome::Ran
                                             : Specializer::Outcome::Failed);
  return Ran ? Result::Launched : Result::Done;
}

void TunedGraph::stop() {
  if (currentContextID() == ContextID) {
    if (Twin)
      Twin->destroy();
    if (Copy)
      driver().GraphDestroy(Copy);
  }
  Copy = nullptr;
}

void TunedGraph::release() {
  stop();
  if (Spare && currentContextID() == ContextID)
    Where.Stopwatches.giveBack(*Spare);
}

struct GraphTable {
  std::mutex Mutex;
  DenseMap<CUgraphExec, std::shared_ptr<TunedGraph>> Graphs;
  std::atomic<size_t> Size = 0; ///< Spares steady launches the lock.
};

GraphTable &table() {
  static auto *Instance = new GraphTable;
  return *Instance;
}

} // namespace

void startTuningGraph(const Cudart &Runtime, CUgraphExec Exec, CUgraph Graph,
                      uint64_t Flags) {
  forgetGraph(Exec); // An earlier one with this handle may have gone unseen.
  ThreadState::View *V = ThreadState::enter(Runtime);
  Flags &= ~uint64_t(CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD);
  if (!V || (Flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH))
    return;
  RelaxedCapture Relaxed;
  auto Tuned = std::make_shared<TunedGraph>(V->context(), Exec, Flags);
  if (!Tuned->adopt(Graph))
    return Tuned->release();
  std::lock_guard Lock(table().Mutex);
  table().Graphs[Exec] = std::move(Tuned);
  table().Size = table().Graphs.size();
}

static std::shared_ptr<TunedGraph> findGraph(CUgraphExec Exec, bool Remove) {
  GraphTable &T = table();
  if (!T.Size)
    return nullptr;
  std::lock_guard Lock(T.Mutex);
  std::shared_ptr<TunedGraph> Found = T.Graphs.lookup(Exec);
  if (Remove && T.Graphs.erase(Exec))
    --T.Size;
  return Found;
}

void stopTuningGraph(CUgraphExec Exec) {
  if (std::shared_ptr<TunedGraph> Tuned = findGraph(Exec, /*Remove=*/false)) {
    RelaxedCapture Relaxed;
    std::lock_guard Lock(Tuned->Mutex);
    Tuned->stop();
  }
}

void forgetGraph(CUgraphExec Exec) {
  if (std::shared_ptr<TunedGraph> Tuned = findGraph(Exec, /*Remove=*/true)) {
    RelaxedCapture Relaxed;
    std::lock_guard Lock(Tuned->Mutex);
    Tuned->release();
  }
}

bool launchGraphForTuning(Context &Where, CUgraphExec Exec,
                          StreamRecord &Record, CurrentStream &Stream) {
  std::shared_ptr<TunedGraph> Tuned = findGraph(Exec, /*Remove=*/false);
  if (!Tuned || Tuned->ContextID != Where.ID || Stream.isCapturing())
    return false;
  RelaxedCapture Relaxed;
  std::unique_lock Lock(Tuned->Mutex);
  TunedGraph::Result Result = Tuned->launch(Record, Stream);
  Lock.unlock();
  if (Result == TunedGraph::Result::Done)
    forgetGraph(Exec);
  return Result == TunedGraph::Result::Launched;
}

} // namespace jitspec
