// Lets several programs be measured at once, by taking turns on the GPU.
//
// Most benchmarks spend far longer on their CPU reference than on the GPU. A
// program takes a file lock with its first CUDA call, and gives it up once it
// has waited for its kernels and then made no call for a while.

#include "GpuTurns.h"
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <cupti.h>
#include <fcntl.h>
#include <mutex>
#include <sys/file.h>
#include <thread>

namespace {

struct Turn {
  std::mutex Lock;
  int File;
  bool Held = false, KernelsPending = false, UsedLately = false;
  int CallsInProgress = 0;

  void enter() {
    std::lock_guard<std::mutex> Guard(Lock);
    while (!Held)
      Held = flock(File, LOCK_EX) == 0 || errno != EINTR;
    ++CallsInProgress;
  }

  void leave(const char *Function) {
    auto Has = [&](const char *Word) { return std::strstr(Function, Word); };
    std::lock_guard<std::mutex> Guard(Lock);
    --CallsInProgress;
    UsedLately = true;
    if (Has("Launch"))
      KernelsPending = true;
    else if (Has("Synchronize") || (Has("MemcpyDtoH") && !Has("Async")))
      KernelsPending = false;
  }

  [[noreturn]] void releaseWhenQuiet() {
    for (;;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      std::lock_guard<std::mutex> Guard(Lock);
      if (Held && !CallsInProgress && !KernelsPending && !UsedLately)
        Held = flock(File, LOCK_UN) != 0;
      UsedLately = false;
    }
  }
};

Turn *Ours;

void onCall(void *, CUpti_CallbackDomain, CUpti_CallbackId, const void *Data) {
  const auto *Call = static_cast<const CUpti_CallbackData *>(Data);
  // The call that loaded this library has an exit but had no entry.
  static thread_local int Depth;
  if (Call->callbackSite == CUPTI_API_ENTER) {
    ++Depth;
    Ours->enter();
  } else if (Depth) {
    --Depth;
    Ours->leave(Call->functionName);
  }
}

} // namespace

bool takeTurns(const char *LockFile) {
  Ours = new Turn{.File = open(LockFile, O_RDONLY | O_CLOEXEC)};
  CUpti_SubscriberHandle Subscriber;
  if (Ours->File < 0 || cuptiSubscribe(&Subscriber, onCall, nullptr) ||
      cuptiEnableDomain(1, Subscriber, CUPTI_CB_DOMAIN_DRIVER_API))
    return false;
  std::thread(&Turn::releaseWhenQuiet, Ours).detach();
  // Destroying a context disturbs the GPU too.
  std::atexit([] { Ours->enter(); });
  return true;
}
