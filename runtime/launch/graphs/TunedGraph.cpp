#include "TunedGraph.h"
#include "Services.h"

using namespace llvm;

namespace jitspec {

static constexpr size_t MaxNodes = 4096;
/// A graph that is launched only a few times would not repay its timing.
static constexpr uint64_t UntimedReplays = 2;

std::optional<GraphNode> TunedGraph::describe(CUgraphNode Handle) {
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
  Kernel->original().Loaded.notice();
  return GraphNode{Handle,
                   Kernel,
                   {{P.gridDimX, P.gridDimY, P.gridDimZ},
                    {P.blockDimX, P.blockDimY, P.blockDimZ},
                    P.kernelParams,
                    P.sharedMemBytes,
                    nullptr,
                    {},
                    /*InGraph=*/true}};
}

void TunedGraph::flush() {
  for (GraphNode &N : Nodes) {
    N.Kernel->addLaunches(Replays - Flushed);
    if (Replays > N.Booked)
      N.tuning().count(N.Now, Replays - std::exchange(N.Booked, Replays));
  }
  Flushed = Replays;
}

bool TunedGraph::visit(CUstream Stream) {
  flush();
  bool Open = false, Changed = false;
  for (GraphNode &N : Nodes) {
    N.Call.Stream = Stream;
    N.Call.Backlog = Timer.AllNodes;
    Variant *Before = std::exchange(N.Now, N.tuning().visit(N.Call)).Code;
    Changed |= N.Now.Code != Before;
    Open |= N.Now.Open;
  }
  if (Changed)
    applyWinners();
  return Open;
}

void TunedGraph::applyWinners() {
  Ledger::Meter Applying(Where->Support.Books, Cost::Loads);
  Timer.noteWinners();
  const Driver &D = driver();
  // In a copy, as setting a node would free the arguments that Call reads.
  CUgraph Update = nullptr;
  if (D.GraphClone(&Update, Copy))
    return;
  for (GraphNode &N : Nodes) {
    Variant *Code = N.Now.Code;
    if (!Code)
      continue;
    CUgraphNode Handle = nullptr;
    auto Params = retarget(N.Handle, Code->function(), Code->grid(N.Call),
                           Code->block(N.Call));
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
  Timer.AllNodes = Count;
  for (CUgraphNode Handle : Handles)
    if (std::optional<GraphNode> N = describe(Handle))
      Nodes.push_back(std::move(*N));
  visit(nullptr);
  if (MayBeEdited())
    stop();
  return !Nodes.empty();
}

bool TunedGraph::race(GraphTimer::Replay At) {
  bool Ran = Timer.race(At);
  // It waits for times, which mostly come soon, or for funds.
  Refusals = Ran ? 0 : Refusals + 1;
  double Longest = Where->Support.Books.rest(Timer.credit()) /
                   std::max(Timer.wholeTime().value_or(0), 1.0);
  NextVisit = Replays +
              std::min(Refusals * Refusals / 4, static_cast<uint64_t>(Longest));
  return Ran;
}

bool TunedGraph::tune(StreamRecord &Record, CurrentStream &Stream) {
  GraphTimer::Replay At{Record, Stream};
  const Services &Support = Where->Support;
  bool Times = learns(Support.Config.Mode);
  std::optional<double> Whole = Timer.wholeTime();
  if (Times && !Whole) {
    Where->Polled.add(shared_from_this(), Need::Time);
    return Timer.timeWhole(Exec, At);
  }
  if (Timer.isRacing())
    if (bool Ran = race(At); Timer.isRacing())
      return Ran;

  bool Open = visit(Stream.Handle);
  if (Times && Timer.survey(At))
    return true;
  if (Times)
    Timer.beginRace();
  if (Timer.isRacing())
    return race(At);
  if (!Open)
    Timer.destroyTwins(/*Needless=*/true);
  // Where nothing is timed, each node is taken to be short.
  auto Count = static_cast<double>(Nodes.size());
  double Time = std::max(Whole.value_or(Count * Budget::ShortestTime), 1.0);
  double Rest =
      Count * (Open ? Support.Books.rest(Timer.credit()) : Ledger::LongRest);
  if (!Times)
    Rest =
        std::min(Count * Ledger::LongRest, Time * static_cast<double>(Replays));
  // Doubles the wait for times or funds that are late.
  Hurried = any_of(Nodes, [](GraphNode &N) { return N.Now.Hurries; })
                ? std::min(2 * Hurried + 1, 1e9)
                : 0;
  if (Hurried)
    Rest = std::min(Rest, Hurried * Time);
  NextVisit = Replays + static_cast<uint64_t>(Rest / Time);
  return false;
}

bool TunedGraph::launch(StreamRecord &Record, CurrentStream &Stream) {
  bool SameStream = std::exchange(LastStream, &Record) == &Record;
  bool Ran = false;
  auto GoesOn = [&] {
    if (MayBeEdited() || Timer.hasFailed()) {
      RelaxedCapture Relaxed;
      stop();
    }
    return !Stopped && SameStream;
  };
  if (!Stopped && Replays >= std::max(NextVisit, UntimedReplays)) {
    Ledger::Meter Watching(Where->Support.Books, Cost::Watching);
    RelaxedCapture Relaxed;
    Timer.awaitTwin(Stream.Handle);
    Ran = GoesOn() && tune(Record, Stream);
  }
  if (!Ran && !Stopped && Replays >= UntimedReplays && Timer.mayOverlap())
    Ran = GoesOn() && Timer.overlap({Record, Stream});
  if (!Ran)
    Timer.awaitTwin(Stream.Handle);
  ++Replays;
  return Ran;
}

void TunedGraph::openShortcut(Shortcuts &Direct, const StreamRecord &Record) {
  constexpr uint64_t Fewest = 16, Most = 1024;
  constexpr double Short = 200;
  const Shortcuts::Key Key{.Handle = Exec};
  if (Stopped || NextVisit < Replays + Fewest || Timer.mayOverlap() ||
      Record.Finished != Record.Queued || Nodes.size() != Timer.AllNodes ||
      Where->Beside.mayWaitForHost() || Timer.isTimingWhole() ||
      Timer.wholeTime().value_or(Short) >= Short || !Direct.hasRoom(Key))
    return;
  uint64_t Batch = std::min(NextVisit - Replays, Most);
  Replays += Batch;
  HadShortcut = true;
  Direct.open(Key, Batch, [Self = shared_from_this()](uint64_t Left) {
    std::lock_guard Lock(Self->Mutex);
    Self->Replays -= Left;
    Self->flush();
  });
}

Need TunedGraph::poll(bool) {
  std::unique_lock Lock(Mutex, std::try_to_lock);
  if (!Lock || Stopped)
    return Need::Nothing;
  Timer.wholeTime();
  return Timer.isTimingWhole() ? Need::Time : Need::Nothing;
}

/// They hold references to the program's user objects, so must not be left.
void TunedGraph::destroyCopies() {
  Timer.destroyTwins();
  if (Copy)
    driver().GraphDestroy(std::exchange(Copy, nullptr));
}

void TunedGraph::stop() {
  // After an edit, or under another graph's name, they could be long.
  if (std::exchange(HadShortcut, false))
    Where->Modules.invalidate();
  if (!std::exchange(Stopped, true))
    Timer.endRace();
  if (Copy && Where->isCurrent())
    destroyCopies();
}

void TunedGraph::noteEdit() {
  if (std::exchange(Edited, true))
    return stop();
  flush();
  stop();
  // Which variants the edit removes is not known, so none is credited.
  for (GraphNode &N : Nodes)
    N.Now.Trial = 0;
}

void TunedGraph::release(bool ContextLives) {
  flush();
  stop();
  if (!ContextLives && !Where->isCurrent())
    return;
  destroyCopies();
  Timer.release();
}

} // namespace jitspec
