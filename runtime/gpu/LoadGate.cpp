#include "LoadGate.h"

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

bool LoadGate::whileIdle(CUstream Current, function_ref<void()> Load) {
  if (!Streams.isIdle(Current))
    return false;
  // Never waits: the caller holds locks that the other loader may want.
  std::unique_lock Lock(Mutex, std::try_to_lock);
  if (!Lock)
    return false;
  Loading = true;
  bool Idle = Streams.isIdle(nullptr);
  if (Idle)
    Load();
  Loading = false;
  return Idle;
}

} // namespace jitspec
