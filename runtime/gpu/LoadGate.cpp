#include "LoadGate.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace jitspec {

LoadGate::Work::Work(LoadGate &Gate, StreamRecord &Record,
                     CurrentStream &Stream)
    : Gate(Gate), Record(Record), Stream(Stream),
      Number(Record.Queued.load(std::memory_order_relaxed) + 1) {
  // Either a loader sees this store, or this load sees the loader.
  for (Record.Begun = Number; Gate.Loading; Record.Begun = Number) {
    Record.Begun = Number - 1;
    std::lock_guard Wait(Gate.Mutex);
  }
}

bool LoadGate::hasNoUnseenWork() {
  const Driver &D = driver();
  Unseen Possible = FindUnseen();
  CUcontext Context = nullptr;
  if (Possible.Captures || D.CtxGetCurrent(&Context) ||
      (!Probe && D.EventCreate(&Probe, CU_EVENT_DISABLE_TIMING)) ||
      D.CtxRecordEvent(Context, Probe))
    return !Possible.Waits;
  // An idle GPU may take a moment to say so.
  constexpr unsigned Tries = 64;
  return any_of(seq(Tries), [&](unsigned) { return !D.EventQuery(Probe); });
}

bool LoadGate::whileIdle(CUstream Current, function_ref<void()> Load,
                         bool Drained) {
  if (!Streams.isIdle(Current))
    return false;
  // Never waits: the caller holds locks that the other loader may want.
  std::unique_lock Lock(Mutex, std::try_to_lock);
  if (!Lock)
    return false;
  Loading = true;
  bool Idle = Streams.isIdle(nullptr) && (Drained || hasNoUnseenWork());
  if (Idle)
    Load();
  Loading = false;
  return Idle;
}

} // namespace jitspec
