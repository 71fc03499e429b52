#include "GraphTable.h"
#include "Services.h"
#include "TunedGraph.h"

using namespace llvm;

namespace jitspec {

void GraphTable::start(Context &Where, CUgraphExec Exec, CUgraph Graph,
                       uint64_t Flags, bool (*MayBeEdited)()) {
  Flags &= ~uint64_t(CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD);
  if (Flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)
    return;
  // Some programs make a graph for each step.
  constexpr uint64_t AlwaysAdopted = 16;
  Ledger &Books = Where.Support.Books;
  if (++Started > AlwaysAdopted && !Books.affords(0))
    return;
  Ledger::Meter Adopting(Books, Cost::StartUp);
  RelaxedCapture Relaxed;
  auto Tuned = std::make_shared<TunedGraph>(Where, Exec, Flags, MayBeEdited);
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
    Tuned->noteEdit();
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
                        CurrentStream &Stream, Shortcuts *Direct) {
  std::shared_ptr<TunedGraph> Tuned = find(Exec, /*Remove=*/false);
  if (!Tuned || Tuned->Where.get() != &Where || Stream.isCapturing())
    return false;
  std::lock_guard Lock(Tuned->Mutex);
  if (Tuned->launch(Record, Stream))
    return true;
  if (Direct)
    Tuned->openShortcut(*Direct, Record);
  return false;
}

void GraphTable::flush() {
  std::unique_lock Lock(Mutex);
  auto All = to_vector(make_second_range(Graphs));
  Lock.unlock();
  for (const std::shared_ptr<TunedGraph> &Tuned : All) {
    std::lock_guard Own(Tuned->Mutex);
    Tuned->flush();
  }
}

} // namespace jitspec
