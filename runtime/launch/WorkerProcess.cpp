// A child that calls exec always signals its parent, and an orphan signals a
// subreaper. So a keeper stands in between: a clone with no exit signal that
// never calls exec, and that starts, times and reaps the worker. It borrows the
// memory of a thread of ours, which sleeps until it ends, and dies with it.

#include "WorkerProcess.h"
#include "FileIO.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <fcntl.h>
#include <future>
#include <link.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

// Sanitizers intercept clone() as if it were fork().
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" int __clone(int (*)(void *), void *Stack, int Flags, void *, ...);

/// For code that shares a thread's memory and so may only make system calls.
#define BARE __attribute__((no_sanitize("address", "thread", "undefined")))

namespace jitspec {
namespace {

constexpr size_t StackSize = 32 << 10;
constexpr long KernelSigsetSize = 8;

struct Spawn {
  std::string Path;
  std::vector<std::string> Environment;
  std::vector<char *> EnvironmentPointers;
  std::array<char *, 2> Arguments{};
  int Input = -1, Output = -1;
  long Seconds = 0;
  std::function<void(WorkerOutput)> Done;

  int Started = 0; ///< A futex.
  int StartError = 0, Status = 0;
  bool TimedOut = false;
  alignas(64) char KeeperStack[StackSize], WorkerStack[StackSize];

  ~Spawn() {
    for (int FD : {Input, Output})
      if (FD >= 0)
        close(FD);
  }
};

// What the keeper and the worker need, free of instrumented library code.
struct BareSpawn {
  Spawn *State;
  const char *Path;
  char *const *Arguments, *const *Environment;
};

BARE void announceStart(Spawn &S) {
  __atomic_store_n(&S.Started, 1, __ATOMIC_RELEASE);
  syscall(SYS_futex, &S.Started, FUTEX_WAKE_PRIVATE, 1);
}

BARE int becomeWorker(void *Argument) {
  auto &B = *static_cast<BareSpawn *>(Argument);
  syscall(SYS_setsid);
  // The keeper cannot enforce the timeout once the program has gone.
  auto Seconds = static_cast<rlim_t>(B.State->Seconds);
  rlimit Limit{Seconds, Seconds};
  syscall(SYS_prlimit64, 0, RLIMIT_CPU, &Limit, nullptr);
  uint64_t NoSignals = 0;
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &NoSignals, nullptr,
          KernelSigsetSize);
  syscall(SYS_execve, B.Path, B.Arguments, B.Environment);
  B.State->StartError = errno;
  return 127;
}

BARE void keepOnlyOurDescriptors(const Spawn &S) {
  long Input = syscall(SYS_fcntl, S.Input, F_DUPFD, 3);
  long Output = syscall(SYS_fcntl, S.Output, F_DUPFD, 3);
  syscall(SYS_dup3, Input, 0, 0);
  syscall(SYS_dup3, Output, 1, 0);
  syscall(SYS_close, 2);
  syscall(SYS_openat, AT_FDCWD, "/dev/null", O_WRONLY);
  if (syscall(SYS_close_range, 3, ~0U, 0) == 0)
    return;
  rlimit Limit{1024, 1024};
  syscall(SYS_prlimit64, 0, RLIMIT_NOFILE, nullptr, &Limit);
  for (rlim_t FD = 3; FD < Limit.rlim_cur && FD < 65536; ++FD)
    syscall(SYS_close, FD);
}

BARE int keep(void *Argument) {
  Spawn &S = *static_cast<BareSpawn *>(Argument)->State;
  syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  static constexpr uint64_t DefaultAction[4] = {};
  for (int Signal = 1; Signal < NSIG; ++Signal)
    syscall(SYS_rt_sigaction, Signal, DefaultAction, nullptr, KernelSigsetSize);
  keepOnlyOurDescriptors(S);

  int Worker = __clone(becomeWorker, S.WorkerStack + StackSize,
                       CLONE_VM | CLONE_VFORK | SIGCHLD, Argument);
  if (Worker < 0) {
    S.StartError = errno;
    return 0;
  }
  announceStart(S);
  uint64_t ChildSignal = uint64_t(1) << (SIGCHLD - 1);
  timespec Timeout{S.Seconds, 0};
  while (syscall(SYS_wait4, Worker, &S.Status, WNOHANG, nullptr) == 0)
    if (syscall(SYS_rt_sigtimedwait, &ChildSignal, nullptr, &Timeout,
                KernelSigsetSize) < 0 &&
        errno == EAGAIN) {
      S.TimedOut = true;
      syscall(SYS_kill, -Worker, SIGKILL);
    }
  // An assembler may have outlived a worker that was killed.
  if (S.Status != 0)
    syscall(SYS_kill, -Worker, SIGKILL);
  return 0;
}

std::string explain(const Spawn &S) {
  if (S.StartError)
    return "cannot run " + S.Path + ": " + sys::StrError(S.StartError);
  if (S.TimedOut)
    return "the worker gave no result within " + std::to_string(S.Seconds) +
           " s";
  if (WIFSIGNALED(S.Status))
    return "the worker was killed by signal " +
           std::to_string(WTERMSIG(S.Status));
  if (S.Status)
    return "the worker failed with status " +
           std::to_string(WEXITSTATUS(S.Status));
  return "";
}

std::string readAll(int FD) {
  std::string Bytes(std::max<off_t>(lseek(FD, 0, SEEK_END), 0), '\0');
  for (size_t At = 0; At < Bytes.size();) {
    ssize_t Count =
        pread(FD, &Bytes[At], Bytes.size() - At, static_cast<off_t>(At));
    if (Count <= 0)
      Bytes.resize(At);
    else
      At += Count;
  }
  return Bytes;
}

void *supervise(void *Argument) {
  std::unique_ptr<std::shared_ptr<Spawn>> Owner(
      static_cast<std::shared_ptr<Spawn> *>(Argument));
  Spawn &S = **Owner;
  BareSpawn Bare{&S, S.Path.c_str(), S.Arguments.data(),
                 S.EnvironmentPointers.data()};
  int Keeper =
      __clone(keep, S.KeeperStack + StackSize, CLONE_VM | CLONE_VFORK, &Bare);
  if (Keeper < 0)
    S.StartError = errno;
  else
    syscall(SYS_wait4, Keeper, nullptr, __WCLONE, nullptr);
  announceStart(S);
  S.Done({readAll(S.Output), explain(S)});
  return nullptr;
}

/// Returns an errno value.
int startSupervisor(const std::shared_ptr<Spawn> &S) {
  // The thread, and so the keeper, must never get the program's signals.
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  auto *Argument = new std::shared_ptr<Spawn>(S);
  pthread_t Thread;
  int Error = pthread_create(&Thread, nullptr, supervise, Argument);
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  if (Error)
    delete Argument;
  else
    pthread_detach(Thread);
  return Error;
}

/// Not by dladdr, whose lock a library's constructor may hold as it waits for
/// us.
std::string ownFile() {
  std::string Name;
  dl_iterate_phdr(
      [](dl_phdr_info *Object, size_t, void *Result) {
        auto Offset =
            reinterpret_cast<ElfW(Addr)>(&supervise) - Object->dlpi_addr;
        for (const ElfW(Phdr) &Segment :
             ArrayRef(Object->dlpi_phdr, Object->dlpi_phnum))
          if (Segment.p_type == PT_LOAD &&
              Offset - Segment.p_vaddr < Segment.p_memsz)
            *static_cast<std::string *>(Result) = Object->dlpi_name;
        return 0;
      },
      &Name);
  return Name.empty() ? "/proc/self/exe" : Name;
}

} // namespace

std::string workerPath(const Settings &Config) {
  if (!Config.Worker.empty())
    return Config.Worker;
  SmallString<256> Path;
  if (sys::fs::real_path(ownFile(), Path))
    return "jitspec-worker";
  sys::path::remove_filename(Path);
  sys::path::remove_filename(Path);
  sys::path::append(Path, "libexec", "jitspec", "jitspec-worker");
  return std::string(Path);
}

void startWorker(const Settings &Config, StringRef Job, size_t Compiles,
                 std::function<void(WorkerOutput)> Done) {
  scope_exit RestoreErrno([Before = errno] { errno = Before; });
  auto S = std::make_shared<Spawn>();
  S->Path = workerPath(Config);
  S->Arguments[0] = S->Path.data();
  S->Seconds =
      static_cast<long>(std::max(Config.CompileTimeout, 1U) * Compiles);
  S->Done = std::move(Done);
  // What is preloaded is meant for the program: a profiler, say.
  for (char **Entry = environ; Entry && *Entry; ++Entry)
    if (!StringRef(*Entry).starts_with("LD_PRELOAD="))
      S->Environment.emplace_back(*Entry);
  for (std::string &Entry : S->Environment)
    S->EnvironmentPointers.push_back(Entry.data());
  S->EnvironmentPointers.push_back(nullptr);

  S->Input = memfd_create("jitspec-job", MFD_CLOEXEC);
  S->Output = memfd_create("jitspec-replies", MFD_CLOEXEC);
  bool Ready = S->Input >= 0 && S->Output >= 0 && writeFully(S->Input, Job) &&
               lseek(S->Input, 0, SEEK_SET) == 0;
  if (int Error = Ready ? startSupervisor(S) : errno; Error || !Ready) {
    S->StartError = Error ? Error : EIO;
    return S->Done({"", explain(*S)});
  }
  while (!__atomic_load_n(&S->Started, __ATOMIC_ACQUIRE))
    syscall(SYS_futex, &S->Started, FUTEX_WAIT_PRIVATE, 0, nullptr);
}

WorkerOutput runWorker(const Settings &Config, StringRef Job) {
  auto Result = std::make_shared<std::promise<WorkerOutput>>();
  std::future<WorkerOutput> Future = Result->get_future();
  startWorker(Config, Job, 1, [Result](WorkerOutput Output) {
    Result->set_value(std::move(Output));
  });
  return Future.get();
}

} // namespace jitspec
