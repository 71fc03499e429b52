// The calls after which work is known to be done: the moments to read timings
// and to load variants.

#include "Roots.h"

using namespace jitspec;

/// \p Stream is null for the whole device.
template <class Fn> static cudaError_t synchronize(CUstream Stream, Fn Real) {
  if (!ThreadState::beginWait(Stream))
    return Real();
  ThreadState::View *V = ThreadState::current(roots().State);
  std::shared_ptr<Context> Known = V ? nullptr : roots().State.knownContext();
  Context *Where = V ? &V->context() : Known.get();
  if (!Where)
    return Real();
  // The usual case takes no lock.
  StreamRecord *Own = V ? V->soleRecord(Stream) : nullptr;
  StreamTracker::Snapshot Awaited;
  if (!Own)
    Awaited = Where->Streams.snapshot(Stream);
  Where->beforeWaiting();
  cudaError_t Result = Real();
  if (Result != cudaSuccess)
    return Result;
  if (Own)
    Own->Finished.store(Own->Queued, std::memory_order_release);
  StreamTracker::markFinished(Awaited);
  Where->afterWaiting(/*Drained=*/!Stream);
  return Result;
}

JITSPEC_HOOK(cudaDeviceSynchronize) { return synchronize(nullptr, C.Real); }

JITSPEC_HOOK(cudaStreamSynchronize, cudaStream_t Stream) {
  return synchronize(resolveStream(Stream, C.PerThread),
                     [&] { return C.Real(Stream); });
}

JITSPEC_HOOK(cudaMemcpy, void *To, const void *From, size_t Count,
             cudaMemcpyKind Kind) {
  auto Real = [&] { return C.Real(To, From, Count, Kind); };
  // Only this direction is sure to be complete on return.
  if (Kind != cudaMemcpyDeviceToHost || !Count)
    return Real();
  return synchronize(resolveStream(nullptr, C.PerThread), Real);
}

JITSPEC_HOOK(cudaStreamDestroy, cudaStream_t Stream) {
  bool IsDefault =
      !Stream || Stream == cudaStreamLegacy || Stream == cudaStreamPerThread;
  if (std::shared_ptr<Context> Where =
          IsDefault ? nullptr : roots().State.knownContext())
    Where->Streams.beforeDestroying(Stream);
  return C.Real(Stream);
}

JITSPEC_HOOK(cudaDeviceReset) {
  roots().State.beforeReset();
  return C.Real();
}
