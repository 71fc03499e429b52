#include "Clerk.h"
#include <csignal>
#include <memory>
#include <pthread.h>
#include <utility>

using namespace std::chrono_literals;

namespace jitspec {

int startQuietThread(std::function<void()> Body) {
  using Function = std::function<void()>;
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  auto *Argument = new Function(std::move(Body));
  pthread_t Thread;
  int Error = pthread_create(
      &Thread, nullptr,
      [](void *Own) -> void * {
        (*std::unique_ptr<Function>(static_cast<Function *>(Own)))();
        return nullptr;
      },
      Argument);
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  if (Error)
    delete Argument;
  else
    pthread_detach(Thread);
  return Error;
}

void Clerk::post(std::function<void()> Chore) {
  std::unique_lock Lock(Mutex);
  Chores.push_back(std::move(Chore));
  bool Starts = !std::exchange(Working, true);
  Lock.unlock();
  Changed.notify_all();
  if (Starts && startQuietThread([this] { work(/*Lingers=*/true); }))
    work(/*Lingers=*/false);
}

void Clerk::work(bool Lingers) {
  std::unique_lock Lock(Mutex);
  while (Changed.wait_for(Lock, Lingers ? 1s : 0s,
                          [&] { return !Chores.empty(); })) {
    std::function<void()> Chore = std::move(Chores.front());
    Lock.unlock();
    std::exchange(Chore, nullptr)();
    Lock.lock();
    Chores.pop_front();
    Changed.notify_all();
  }
  Working = false;
}

void Clerk::drain() {
  std::unique_lock Lock(Mutex);
  Changed.wait(Lock, [&] { return Chores.empty(); });
}

} // namespace jitspec
