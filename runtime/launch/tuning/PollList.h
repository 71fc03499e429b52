// Those in one context that await a timing, a compile or a moment to load. They
// are polled when the program has waited, as the GPU is then likely to be idle,
// and while the Brake holds it.

#ifndef JITSPEC_LAUNCH_POLLLIST_H
#define JITSPEC_LAUNCH_POLLLIST_H

#include "Brake.h"
#include <map>

namespace jitspec {

class Pollable {
public:
  virtual ~Pollable() = default;
  /// Moves on without a launch. \p Drained is as for the LoadGate.
  virtual Need poll(bool Drained) = 0;
};

class PollList {
public:
  void add(const std::shared_ptr<Pollable> &Who, Need What);
  /// The most pressing that any has.
  Need need() const { return Most.load(std::memory_order_relaxed); }
  /// Whether polling now would take little of the program's time.
  bool isDue() const;
  /// Keeps those that still await something. The context must be current.
  Need pollAll(bool Drained);

private:
  std::mutex Mutex;
  std::map<Pollable *, std::weak_ptr<Pollable>> Awaiting;
  std::atomic<Need> Most = Need::Nothing;
  std::atomic<double> PolledAt = 0, Count = 0;
};

} // namespace jitspec

#endif
