#include "Graphs.h"
#include "ThreadState.h"
#include "TunedGraph.h"

using namespace llvm;

namespace jitspec {
namespace {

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
  if (!Tuned || Tuned->Where.get() != &Where || Stream.isCapturing())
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
