#include "PollList.h"
#include "Specializer.h"

namespace jitspec {

void PollList::add(const std::shared_ptr<Specializer> &S) {
  std::lock_guard Lock(Mutex);
  Awaiting[S.get()] = S;
}

void PollList::pollAll(bool Drained) {
  std::unique_lock Lock(Mutex);
  auto Polled = std::exchange(Awaiting, {});
  Lock.unlock();
  if (Polled.empty())
    return;
  RelaxedCapture Relaxed;
  for (auto &[Address, Weak] : Polled)
    if (std::shared_ptr<Specializer> S = Weak.lock(); S && S->poll(Drained))
      add(S);
}

} // namespace jitspec
