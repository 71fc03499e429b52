#include "Process.h"
#include "Context.h"
#include "Home.h"
#include "Services.h"
#include "ThreadState.h"
#include <unistd.h>

using namespace llvm;

namespace jitspec {

std::shared_ptr<Context> Process::knownContext() {
  if (!Owner)
    return nullptr;
  std::optional<uint64_t> ID = currentContextID();
  // After a fault, stand-ins must still be used, or cudart would say that it
  // has no image instead.
  CUcontext Faulted = nullptr;
  if (!ID && hasFaulted())
    driver().CtxGetCurrent(&Faulted);
  std::lock_guard Lock(Mutex);
  if (auto Found = ID ? Contexts.find(*ID) : Contexts.end();
      Found != Contexts.end())
    return Found->second;
  for (auto &[Number, Known] : reverse(Contexts))
    if (Faulted && Known->Handle == Faulted)
      return Known;
  return nullptr;
}

std::shared_ptr<Context> Process::enterContext(const Cudart &Runtime,
                                               Services &Support) {
  if (std::shared_ptr<Context> Known = knownContext())
    return Known;
  RelaxedCapture Relaxed;
  if (!driver().Present || Runtime.Free(nullptr) != cudaSuccess)
    return nullptr;
  std::optional<uint64_t> ID = currentContextID();
  if (!ID)
    return nullptr;

  std::unique_lock Lock(Mutex);
  std::shared_ptr<Context> &Slot = Contexts[*ID];
  if (Slot)
    return Slot;
  std::shared_ptr<Context> Entered = Slot =
      std::make_shared<Context>(*ID, Support, Modules, MakeEditions);
  // CUDA has registered its own handlers by now, so ours runs before them.
  if (!Owner.exchange(getpid())) {
    this->Support = &Support;
    on_exit([](int, void *Self) { static_cast<Process *>(Self)->atExit(); },
            this);
    if (is_contained({Policy::Adaptive, Policy::Frozen}, Support.Config.Mode))
      Support.Profiles.start(Modules.kernelNames());
  }
  Lock.unlock();
  for (const std::shared_ptr<Context> &Old : contexts())
    if (Old != Entered && Old->Handle && Old->Handle == Entered->Handle &&
        Old->ID < *ID)
      retire(Old);
    else if (Old->Device != Entered->Device)
      Support.Books.forbidHolding(); // The other GPU would run dry.
  // The program counts on never having to wait for a load later.
  if (Entered->LoadsEagerly)
    for (const std::shared_ptr<Module> &M : Modules.modules())
      Entered->home(*M).loadEagerly();
  return Entered;
}

std::vector<std::shared_ptr<Context>> Process::contexts() {
  std::lock_guard Lock(Mutex);
  std::vector<std::shared_ptr<Context>> All;
  append_range(All, make_second_range(Contexts));
  for (const std::weak_ptr<Context> &Weak : Retired)
    if (std::shared_ptr<Context> Dead = Weak.lock())
      All.push_back(std::move(Dead));
  return All;
}

void Process::flushCounts() {
  ThreadState::flush();
  FlushReplays();
}

void Process::retire(const std::shared_ptr<Context> &Dead) {
  flushCounts();
  Dead->finish();
  std::lock_guard Lock(Mutex);
  erase_if(Retired, std::mem_fn(&std::weak_ptr<Context>::expired));
  if (Contexts.erase(Dead->ID))
    Retired.push_back(Dead);
  Modules.invalidate();
}

void Process::unregister(void **Handle) {
  // At exit cudart is about to drop everything, and other threads may still
  // run.
  if (Exiting)
    return;
  std::shared_ptr<Module> M = Modules.remove(Handle);
  if (!M || Owner != getpid())
    return;
  flushCounts();
  for (const std::shared_ptr<Context> &C : contexts())
    C->forget(*M);
  M->releaseHomes();
  Modules.invalidate();
}

void Process::beforeReset() {
  if (std::shared_ptr<Context> Current = knownContext())
    retire(Current);
}

void Process::atExit() {
  Exiting = true;
  if (Owner != getpid())
    return; // A forked child, whose locks may be held by threads it lacks.
  flushCounts();
  for (const std::shared_ptr<Context> &C : contexts())
    C->finish();
  if (Error E = Support->Timeline.write())
    Support->Messages.warn("cannot write the trace: " + toString(std::move(E)));
}

} // namespace jitspec
