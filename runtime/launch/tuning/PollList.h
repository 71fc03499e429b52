// The specializers of one context that await a timing or a compile. They are
// polled when the program has synchronized, as the GPU is then likely to be
// idle.

#ifndef JITSPEC_LAUNCH_POLLLIST_H
#define JITSPEC_LAUNCH_POLLLIST_H

#include <map>
#include <memory>
#include <mutex>

namespace jitspec {

class Specializer;

class PollList {
public:
  void add(const std::shared_ptr<Specializer> &S);
  /// Keeps those that still await something. The context must be current.
  /// \p Drained: the program has waited for all of it.
  void pollAll(bool Drained);

private:
  std::mutex Mutex;
  std::map<Specializer *, std::weak_ptr<Specializer>> Awaiting;
};

} // namespace jitspec

#endif
