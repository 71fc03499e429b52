#include "GraphTimer.h"
#include "Services.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace jitspec {

using Outcome = Specializer::Outcome;

/// What a node adds to the price of a twin, without events and with them.
static constexpr double NodePrice = 15, SurveyedNodePrice = 60;
/// What a node takes that does next to nothing.
static constexpr double EmptyNode = 3;
/// That are queued at once.
static constexpr unsigned MostSurveys = 3;

static void destroy(std::unique_ptr<TimedGraph> &Graph) {
  if (Graph)
    std::exchange(Graph, nullptr)->destroy();
}

void GraphTimer::awaitTwin(CUstream Stream) {
  if (!std::exchange(TwinRanLast, false))
    return;
  RelaxedCapture Relaxed;
  driver().StreamWaitEvent(Stream, Spare->Stop, 0);
}

bool GraphTimer::timeWhole(CUgraphExec Exec, Replay At) {
  if (Whole)
    return false;
  Whole = Where.Stopwatches.take();
  LoadGate::Work Busy(Where.Gate, At.Record, At.Stream);
  bool Ran = Whole && Whole->start(At.Stream.Handle) &&
             !driver().GraphLaunch(Exec, At.Stream.Handle);
  Failed |= !Ran || !Whole->stop(At.Stream.Handle);
  return Ran;
}

std::optional<double> GraphTimer::wholeTime() {
  if (Whole && !Whole->isRunning()) {
    WholeTime = Whole->microseconds();
    Where.Stopwatches.giveBack(*std::exchange(Whole, std::nullopt));
  }
  return WholeTime;
}

static bool overlaps(const Variant *Code) { return Code && Code->overlaps(); }

double GraphTimer::credit() const {
  double Most = 0;
  for (const GraphNode &N : Nodes)
    Most = std::max(Most, N.Now.Credit);
  return Most;
}

bool GraphTimer::affordsTwin(bool WithEvents) const {
  return (Twin && Twin->hasEvents() == WithEvents) ||
         Where.Support.Books.affords(
             static_cast<double>(AllNodes) *
                 (WithEvents ? SurveyedNodePrice : NodePrice) -
             credit());
}

bool GraphTimer::prepareTwin(bool WithEvents, std::optional<Variant *> Racing) {
  Standing = Unknown;
  auto Codes = map_to_vector(Nodes, [](GraphNode &N) { return N.Now.Code; });
  if (Racing)
    for (size_t Index : Racers)
      Codes[Index] = *Racing;
  BitVector Early;
  for (const Variant *Code : Codes)
    Early.push_back(!WithEvents && overlaps(Code));
  auto Fits = [&] {
    return Twin && Twin->hasEvents() == WithEvents && Twin->early() == Early;
  };
  if (!Fits())
    std::swap(Twin, Other);
  if (!Fits()) {
    Ledger::Meter Making(Where.Support.Books, Cost::Events);
    destroy(Twin);
    if (Spare || (Spare = Where.Stopwatches.take()))
      Twin = TimedGraph::make(
          Copy, map_to_vector(Nodes, std::mem_fn(&GraphNode::Handle)), Early,
          Flags, WithEvents ? Spare : std::nullopt);
  }
  Failed |= !Twin;
  for (auto [Index, Code] : enumerate(Codes))
    if (Failed || !set(Index, Code)) {
      // A trial that is refused has only lost its race.
      Failed |= !Code || Code == Nodes[Index].Now.Code;
      return false;
    }
  return true;
}

bool GraphTimer::set(size_t Index, Variant *Code) {
  GraphNode &N = Nodes[Index];
  CUfunction Generic = N.Kernel->original().Loaded.Function;
  CUfunction Wanted = Code ? Code->function() : Generic;
  if (CUfunction Set = Twin->function(Index); Wanted == (Set ? Set : Generic))
    return true;
  if (!Code)
    return Twin->set(Index, Wanted, N.Call.Grid, N.Call.Block);
  return Code->accepts(N.Call) &&
         Twin->set(Index, Wanted, Code->grid(N.Call), Code->block(N.Call));
}

bool GraphTimer::launchTwin(Replay At, std::optional<Stopwatch> Watch) {
  CUstream Stream = At.Stream.Handle;
  // The launch is the program's own.
  Ledger::Meter Launching(Where.Support.Books, std::nullopt);
  LoadGate::Work Busy(Where.Gate, At.Record, At.Stream);
  TwinRanLast = (!Watch || Watch->start(Stream)) && Twin->launch(Stream);
  if (TwinRanLast) {
    Failed |= Watch && !Watch->stop(Stream);
    Ledger::Meter Fencing(Where.Support.Books, Cost::Events);
    Spare->stop(Stream);
  }
  Failed |= !TwinRanLast;
  return TwinRanLast;
}

/// So many that what one short kernel gains is lost in the graph's time.
static bool hasManyKernels(ArrayRef<GraphNode> Nodes) {
  constexpr size_t Many = 32;
  SmallPtrSet<const KernelInstance *, Many> Kernels;
  for (const GraphNode &N : Nodes)
    Kernels.insert(N.Kernel.get());
  return Kernels.size() > Many;
}

bool GraphTimer::survey(Replay At) {
  if (none_of(Nodes, [](GraphNode &N) { return N.Now.WantsSurvey; })) {
    if (Twin && Twin->hasEvents())
      destroy(Twin);
    return false;
  }
  double Each = *WholeTime / static_cast<double>(AllNodes);
  if (Each < EmptyNode &&
      (Where.Support.Books.isLimited() || hasManyKernels(Nodes))) {
    for (GraphNode &N : Nodes)
      if (N.Now.WantsSurvey)
        N.tuning().survey(Each);
    return false;
  }
  if (Spare && !Spare->isRunning())
    Surveys = 0;
  if (Surveys >= MostSurveys || !affordsTwin(/*WithEvents=*/true) ||
      !prepareTwin(/*WithEvents=*/true))
    return false;
  ++Surveys;
  std::vector<Specializer::Plan> Plans;
  bool Ran = true;
  for (auto [Index, N] : enumerate(Nodes)) {
    Plans.push_back(N.Now.WantsSurvey ? N.tuning().survey(std::nullopt)
                                      : Specializer::Plan());
    Ran = Ran && Twin->time(Index, Plans.back().Watch);
  }
  Failed |= !Ran;
  Ran = Ran && launchTwin(At, std::nullopt);
  for (auto [N, P] : zip(Nodes, Plans))
    N.tuning().complete(P, Ran ? Outcome::Ran : Outcome::Failed);
  return Ran;
}

void GraphTimer::beginRace() {
  for (size_t Tries = 0; Tries < Nodes.size() && !isRacing(); ++Tries) {
    const GraphNode &First = Nodes[NextRacer++ % Nodes.size()];
    if (!First.Now.WantsTurns)
      continue;
    if (!affordsTwin(/*WithEvents=*/false))
      return;
    for (auto [Index, N] : enumerate(Nodes))
      if (N.Kernel == First.Kernel && N.Now.Shape == First.Now.Shape)
        Racers.push_back(Index);
  }
}

/// The first launch after a change also uploads the changed nodes, which takes
/// several times as long as short kernels do. So only the second is timed.
bool GraphTimer::race(Replay At) {
  if (Settled)
    return finishTurn(At);
  GraphNode &First = Nodes[Racers.front()];
  First.Call.Stream = At.Stream.Handle;
  std::optional<Specializer::Plan> P =
      First.tuning().turn(First.Call, *First.Now.Shape, this, Racers.size());
  if (!P)
    Racers.clear();
  if (!P || !P->Step.Shape)
    return false;
  for (size_t Index : Racers)
    ++Nodes[Index].Booked;
  bool Accepted = prepareTwin(/*WithEvents=*/false, P->Code);
  bool Ran = Accepted && launchTwin(At, std::nullopt);
  if (Ran && P->Watch)
    Settled = P;
  else
    First.tuning().complete(*P, Accepted ? Outcome::Failed : Outcome::Refused);
  return Ran;
}

bool GraphTimer::finishTurn(Replay At) {
  Specializer::Plan P = *std::exchange(Settled, std::nullopt);
  bool Ran = launchTwin(At, P.Watch);
  Nodes[Racers.front()].tuning().complete(P, Failed ? Outcome::Failed
                                                    : Outcome::Ran);
  return Ran;
}

void GraphTimer::endRace() {
  if (!isRacing())
    return;
  GraphNode &First = Nodes[Racers.front()];
  if (Settled)
    First.tuning().complete(*std::exchange(Settled, std::nullopt),
                            Outcome::Failed);
  First.tuning().withdraw(*First.Now.Shape, this);
  Racers.clear();
}

bool GraphTimer::overlap(Replay At) {
  // A twin that stays the same is ordered behind its own last launch.
  if (Standing == Unknown) {
    RelaxedCapture Relaxed;
    awaitTwin(At.Stream.Handle);
    bool Ready =
        any_of(Nodes, [](GraphNode &N) { return overlaps(N.Now.Code); }) &&
        prepareTwin(/*WithEvents=*/false);
    Standing = Ready ? Overlapped : Plain;
  }
  return Standing == Overlapped && launchTwin(At, std::nullopt);
}

void GraphTimer::destroyTwins(bool Needless) {
  destroy(Other);
  if (Needless && Standing != Plain && Twin && Twin->early().any())
    return;
  destroy(Twin);
  Standing = Unknown;
}

void GraphTimer::release() {
  for (std::optional<Stopwatch> *Watch : {&Whole, &Spare})
    if (*Watch)
      Where.Stopwatches.giveBack(*std::exchange(*Watch, std::nullopt));
}

} // namespace jitspec
