// A thread that does chores in order, so that launches need not wait for files
// or for a worker to start. It ends whenever it has nothing to do.

#ifndef JITSPEC_CLIENT_CLERK_H
#define JITSPEC_CLIENT_CLERK_H

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace jitspec {

/// Starts a detached thread that never gets the program's signals. Returns an
/// errno value.
int startQuietThread(std::function<void()> Body);

class Clerk {
public:
  /// If no thread can be had, the caller does the chore.
  void post(std::function<void()> Chore);
  /// Waits for all chores.
  void drain();

private:
  void work(bool Lingers);

  std::mutex Mutex;
  std::condition_variable Changed;
  std::deque<std::function<void()>> Chores; ///< The first may have begun.
  bool Working = false;
};

} // namespace jitspec

#endif
