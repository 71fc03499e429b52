#include "PollList.h"
#include "Ledger.h"

namespace jitspec {

/// Polling one takes about 1 us.
static constexpr double MicrosecondsForEach = 1'000;

void PollList::add(const std::shared_ptr<Pollable> &Who, Need What) {
  if (What == Need::Nothing)
    return;
  std::lock_guard Lock(Mutex);
  Awaiting[Who.get()] = Who;
  Most = std::max(need(), What);
}

bool PollList::isDue() const { return steadyNow() >= DueAt; }

Need PollList::pollAll(bool Drained) {
  std::unique_lock Lock(Mutex);
  auto Polled = std::exchange(Awaiting, {});
  Most = Need::Nothing;
  Lock.unlock();
  RelaxedCapture Relaxed;
  for (auto &[Address, Weak] : Polled)
    if (std::shared_ptr<Pollable> Who = Weak.lock())
      add(Who, Who->poll(Drained));
  DueAt =
      steadyNow() + MicrosecondsForEach * static_cast<double>(Polled.size());
  return need();
}

} // namespace jitspec
