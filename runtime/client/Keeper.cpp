#include "Keeper.h"
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// Sanitizers intercept clone() as if it were fork().
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" int __clone(int (*)(void *), void *Stack, int Flags, void *, ...);

/// For code that shares a thread's memory and so may only make system calls.
#define BARE __attribute__((no_sanitize("address", "thread", "undefined")))

namespace jitspec {
namespace {

constexpr long KernelSigsetSize = 8;

BARE void announceStart(KeptProcess &S) {
  __atomic_store_n(&S.Started, 1, __ATOMIC_RELEASE);
  syscall(SYS_futex, &S.Started, FUTEX_WAKE_PRIVATE, 1);
}

BARE int becomeWorker(void *Argument) {
  auto &S = *static_cast<KeptProcess *>(Argument);
  syscall(SYS_setsid);
  syscall(SYS_chdir, S.Folder);
  // The keeper cannot enforce the timeout once the program has gone.
  auto Seconds = static_cast<rlim_t>(S.Seconds);
  rlimit Limit{Seconds, Seconds};
  if (Seconds)
    syscall(SYS_prlimit64, 0, RLIMIT_CPU, &Limit, nullptr);
  uint64_t NoSignals = 0;
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &NoSignals, nullptr,
          KernelSigsetSize);
  syscall(SYS_execve, S.Path, S.Arguments, S.Environment);
  S.StartError = errno;
  return 127;
}

/// Must not fail in silence: the worker would use the program's own streams.
BARE bool keepOnlyOurDescriptors(const KeptProcess &S) {
  // Makes room for two copies, however many files the program has open.
  for (int FD = 0; FD < 7; ++FD)
    if (FD != S.Input && FD != S.Output)
      syscall(SYS_close, FD);
  long Input = syscall(SYS_fcntl, S.Input, F_DUPFD, 3);
  long Output = syscall(SYS_fcntl, S.Output, F_DUPFD, 3);
  if (Input < 0 || Output < 0 || syscall(SYS_dup3, Input, 0, 0) < 0 ||
      syscall(SYS_dup3, Output, 1, 0) < 0)
    return false;
  syscall(SYS_close, 2);
  syscall(SYS_openat, AT_FDCWD, "/dev/null", O_WRONLY);
  constexpr long CloseRange = 436; // The headers of Linux before 5.9 lack it.
  if (syscall(CloseRange, 3, ~0U, 0) == 0)
    return true;
  rlimit Limit{1024, 1024};
  syscall(SYS_prlimit64, 0, RLIMIT_NOFILE, nullptr, &Limit);
  for (rlim_t FD = 3; FD < Limit.rlim_cur && FD < 65536; ++FD)
    syscall(SYS_close, FD);
  return true;
}

BARE int keep(void *Argument) {
  auto &S = *static_cast<KeptProcess *>(Argument);
  syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  static constexpr uint64_t DefaultAction[4] = {};
  for (int Signal = 1; Signal < NSIG; ++Signal)
    syscall(SYS_rt_sigaction, Signal, DefaultAction, nullptr, KernelSigsetSize);

  int Worker = -1;
  if (keepOnlyOurDescriptors(S))
    Worker = __clone(becomeWorker, S.WorkerStack + sizeof S.WorkerStack,
                     CLONE_VM | CLONE_VFORK | SIGCHLD, Argument);
  if (Worker < 0) {
    S.StartError = errno;
    return 0;
  }
  announceStart(S);
  uint64_t ChildSignal = uint64_t(1) << (SIGCHLD - 1);
  timespec Timeout{S.Seconds, 0};
  while (syscall(SYS_wait4, Worker, &S.Status, WNOHANG, nullptr) == 0)
    if (syscall(SYS_rt_sigtimedwait, &ChildSignal, nullptr,
                S.Seconds ? &Timeout : nullptr, KernelSigsetSize) < 0 &&
        errno == EAGAIN) {
      S.TimedOut = true;
      syscall(SYS_kill, -Worker, SIGKILL);
    }
  // An assembler may have outlived a worker that was killed.
  if (S.Status != 0)
    syscall(SYS_kill, -Worker, SIGKILL);
  return 0;
}

} // namespace

void KeptProcess::run() {
  int Keeper =
      __clone(keep, KeeperStack + StackSize, CLONE_VM | CLONE_VFORK, this);
  if (Keeper < 0)
    StartError = errno;
  else
    syscall(SYS_wait4, Keeper, nullptr, __WCLONE, nullptr);
  announceStart(*this);
}

void KeptProcess::awaitStart() {
  while (!__atomic_load_n(&Started, __ATOMIC_ACQUIRE))
    syscall(SYS_futex, &Started, FUTEX_WAIT_PRIVATE, 0, nullptr);
}

} // namespace jitspec
