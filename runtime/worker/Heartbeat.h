// Runs a function every so often while the main thread is busy compiling.

#ifndef JITSPEC_WORKER_HEARTBEAT_H
#define JITSPEC_WORKER_HEARTBEAT_H

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace jitspec {

class Heartbeat {
public:
  Heartbeat(std::chrono::milliseconds Period, std::function<void()> Beat)
      : Thread([this, Period, Beat = std::move(Beat)] {
          std::unique_lock Lock(Mutex);
          while (!Wake.wait_for(Lock, Period, [this] { return Stopped; }))
            Beat();
        }) {}

  ~Heartbeat() {
    {
      std::lock_guard Lock(Mutex);
      Stopped = true;
    }
    Wake.notify_one();
    Thread.join();
  }

private:
  std::mutex Mutex;
  std::condition_variable Wake;
  bool Stopped = false;
  std::thread Thread;
};

} // namespace jitspec

#endif
