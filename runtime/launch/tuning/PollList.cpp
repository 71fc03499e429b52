#include "PollList.h"
#include "Ledger.h"

namespace jitspec {

/// The microseconds between two polls, for each that is polled.
static constexpr double Rest = 10'000, RestBeforeLoad = 1'000;

void PollList::add(const std::shared_ptr<Pollable> &Who, Need What) {
  if (What == Need::Nothing)
    return;
  std::lock_guard Lock(Mutex);
  Awaiting[Who.get()] = Who;
  Most = std::max(need(), What);
}

bool PollList::isDue() const {
  return steadyNow() >=
         PolledAt + Count * (need() == Need::Idle ? RestBeforeLoad : Rest);
}

Need PollList::pollAll(bool Drained) {
  std::unique_lock Lock(Mutex);
  auto Polled = std::exchange(Awaiting, {});
  Most = Need::Nothing;
  Lock.unlock();
  RelaxedCapture Relaxed;
  for (auto &[Address, Weak] : Polled)
    if (std::shared_ptr<Pollable> Who = Weak.lock())
      add(Who, Who->poll(Drained));
  PolledAt = steadyNow();
  Count = static_cast<double>(Polled.size());
  return need();
}

} // namespace jitspec
