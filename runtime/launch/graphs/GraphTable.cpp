#include "GraphTable.h"
#include "TunedGraph.h"

using namespace llvm;

namespace jitspec {

void GraphTable::start(Context &Where, CUgraphExec Exec, CUgraph Graph,
                       uint64_t Flags) {
  Flags &= ~uint64_t(CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD);
  if (Flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)
    return;
  RelaxedCapture Relaxed;
  auto Tuned = std::make_shared<TunedGraph>(Where, Exec, Flags);
  if (!Tuned->adopt(Graph))
    return Tuned->release();
  std::lock_guard Lock(Mutex);
  Graphs[Exec] = std::move(Tuned);
  Size = Graphs.size();
}

std::shared_ptr<TunedGraph> GraphTable::find(CUgraphExec Exec, bool Remove) {
  if (!Size)
    return nullptr;
  std::lock_guard Lock(Mutex);
  std::shared_ptr<TunedGraph> Found = Graphs.lookup(Exec);
  if (Remove && Graphs.erase(Exec))
    --Size;
  return Found;
}

void GraphTable::stop(CUgraphExec Exec) {
  if (std::shared_ptr<TunedGraph> Tuned = find(Exec, /*Remove=*/false)) {
    RelaxedCapture Relaxed;
    std::lock_guard Lock(Tuned->Mutex);
    Tuned->stop();
  }
}

void GraphTable::forget(CUgraphExec Exec, function_ref<bool()> Destroy) {
  // Taken out first, as the handle may at once come back as another graph.
  std::shared_ptr<TunedGraph> Tuned = find(Exec, /*Remove=*/true);
  bool Existed = Destroy && Destroy();
  if (Tuned) {
    RelaxedCapture Relaxed;
    std::lock_guard Lock(Tuned->Mutex);
    Tuned->release(/*ContextLives=*/Existed);
  }
}

bool GraphTable::launch(Context &Where, CUgraphExec Exec, StreamRecord &Record,
                        CurrentStream &Stream) {
  std::shared_ptr<TunedGraph> Tuned = find(Exec, /*Remove=*/false);
  if (!Tuned || Tuned->Where.get() != &Where || Stream.isCapturing())
    return false;
  RelaxedCapture Relaxed;
  std::unique_lock Lock(Tuned->Mutex);
  TunedGraph::Result Result = Tuned->launch(Record, Stream);
  Lock.unlock();
  if (Result == TunedGraph::Result::Done)
    forget(Exec);
  return Result == TunedGraph::Result::Launched;
}

} // namespace jitspec
