#include "ThreadState.h"
#include "Process.h"
#include "Services.h"
#include <pthread.h>

using namespace llvm;

namespace jitspec {

static constexpr uint32_t LaunchesPerFlush = 1024;
static constexpr size_t MaxRemembered = 1 << 14;

// A plain pointer: exit() destroys thread_local objects before its handlers
// run.
[[gnu::tls_model("initial-exec")]] static thread_local ThreadState *Mine;

ThreadState &ThreadState::get() {
  if (Mine)
    return *Mine;
  static const pthread_key_t Key = [] {
    pthread_key_t New = 0;
    pthread_key_create(&New,
                       [](void *) { delete std::exchange(Mine, nullptr); });
    return New;
  }();
  Mine = new ThreadState;
  pthread_setspecific(Key, Mine);
  return *Mine;
}

ThreadState::View *ThreadState::current(Process &State) {
  if (!Mine || Mine->Generation != State.Modules.generation())
    return nullptr;
  if (std::optional<uint64_t> ID = currentContextID())
    for (const std::unique_ptr<View> &V : Mine->Views)
      if (V->context().ID == *ID)
        return V.get();
  return nullptr;
}

ThreadState::View *ThreadState::enter(Process &State, Services &Support,
                                      const Cudart &Runtime) {
  if (Support.Config.Mode == Policy::Off)
    return nullptr;
  if (View *Known = current(State))
    return Known;
  ThreadState &T = get();
  if (uint64_t Now = State.Modules.generation(); T.Generation != Now) {
    T.Direct.close();
    T.Views.clear();
    T.Generation = Now;
  }
  std::shared_ptr<Context> Entered = State.enterContext(Runtime, Support);
  if (!Entered)
    return nullptr;
  erase_if(T.Views, [&](auto &V) { return &V->context() == Entered.get(); });
  T.Views.push_back(
      std::make_unique<View>(std::move(Entered), T.Direct.waits()));
  return T.Views.back().get();
}

Shortcuts *ThreadState::shortcuts(Process &State) {
  return Mine && Mine->Generation == State.Modules.generation() ? &Mine->Direct
                                                                : nullptr;
}

uint64_t ThreadState::backlog(const StreamRecord &Record) {
  return Record.Queued - Record.Finished +
         (Mine ? Mine->Direct.waits().unseen() : 0);
}

uint64_t ThreadState::unawaited() {
  const WaitFilter &Waits = get().Direct.waits();
  return Waits.busyStreams() + Waits.unseen();
}

uint64_t ThreadState::sinceWait() { return get().Direct.waits().sinceWait(); }

bool ThreadState::beginWait(CUstream Stream) {
  if (!Mine)
    return true;
  WaitFilter &Waits = Mine->Direct.waits();
  if (Waits.passes(Stream))
    return false;
  if (Mine->Views.size() != 1)
    return true;
  View &V = *Mine->Views.front();
  StreamRecord *R = V.soleRecord(Stream);
  if (!Stream)
    Waits.noteWaitForAll();
  else if (R)
    Waits.noteWait(*R, Stream);
  return !R || R->Finished != R->Begun || V.context().wantsPoll();
}

void ThreadState::flush() {
  if (!Mine)
    return;
  Mine->Direct.close();
  for (const std::unique_ptr<View> &V : Mine->Views)
    V->flush();
}

KernelInstance *ThreadState::View::kernel(const Cudart &Runtime,
                                          const void *Handle, const Launch *L) {
  std::pair Key(Runtime.identity(), Handle);
  auto Found = Kernels.find(Key);
  if (Found == Kernels.end()) {
    // The handles of code that the program loads itself can come and go.
    if (Kernels.size() >= MaxRemembered) {
      flush();
      Kernels.clear();
    }
    Found =
        Kernels.try_emplace(Key, Use{Shared->kernel(Runtime, Handle)}).first;
    if (Found->second.Kernel)
      Found->second.Kernel->prepare(L);
  }
  Use &U = Found->second;
  if (L)
    Waits.noteLaunch();
  // The first at once: a thread may still be alive, and silent, at exit.
  if (L && U.Kernel &&
      (++U.Launches == LaunchesPerFlush || !std::exchange(U.Reported, true)))
    U.Kernel->addLaunches(std::exchange(U.Launches, 0));
  return U.Kernel.get();
}

void ThreadState::View::turnTo(CUstream Stream) {
  if (Streams.size() >= PurgeAt) {
    // Streams that are destroyed unseen never look dead.
    bool All = Streams.size() >= MaxRemembered;
    for (auto It = Streams.begin(); It != Streams.end(); ++It)
      if (All || !It->second->Stream)
        Streams.erase(It);
    PurgeAt = Streams.size() * 2 + 64;
  }
  std::shared_ptr<StreamRecord> &Slot = Streams[Stream];
  if (!Slot || Slot->Stream != Stream) {
    Slot = Shared->Streams.add(Stream);
    Neighbours::noteStream(Stream);
  }
  LastStream = Slot.get();
}

StreamRecord *ThreadState::View::soleRecord(CUstream Stream) {
  if (!Stream)
    return Shared->Streams.hasOneRecord() ? LastStream : nullptr;
  auto Found = Streams.find(Stream);
  StreamRecord *R = Found == Streams.end() ? nullptr : Found->second.get();
  return R && R->Stream == Stream && !R->Shared ? R : nullptr;
}

void ThreadState::View::flush() {
  for (auto &[Key, U] : Kernels)
    if (U.Launches)
      U.Kernel->addLaunches(std::exchange(U.Launches, 0));
}

} // namespace jitspec
