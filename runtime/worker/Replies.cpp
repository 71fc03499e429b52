#include "Replies.h"
#include "Errors.h"
#include "FileIO.h"
#include "Scratch.h"
#include "llvm/Support/ErrorHandling.h"
#include <csignal>
#include <fcntl.h>
#include <mutex>
#include <unistd.h>

using namespace llvm;

namespace jitspec {
namespace {

struct Channel {
  std::recursive_mutex Mutex;
  int FD = STDOUT_FILENO;
  std::vector<std::string> Warnings;
};

Channel &channel() {
  static Channel Instance;
  return Instance;
}

} // namespace

void beginReplies() {
  // The cache is worth filling even if no one listens any more.
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  // An ignored SIGCHLD is inherited, and would hide the assembler's status.
  signal(SIGCHLD, SIG_DFL);
  setpgid(0, 0);
  if (int FD = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3); FD >= 0) {
    channel().FD = FD;
    dup2(STDERR_FILENO, STDOUT_FILENO);
  }
  install_fatal_error_handler([](void *, const char *Reason, bool) {
    abandonJob(Twine("LLVM failed: ") + Reason);
  });
}

void addWarning(const std::string &Text) {
  std::lock_guard Lock(channel().Mutex);
  if (!is_contained(channel().Warnings, Text))
    channel().Warnings.push_back(Text);
}

void sendReply(Expected<WorkerReply> Reply) {
  WorkerReply Message =
      Reply ? std::move(*Reply) : WorkerReply{toString(Reply.takeError())};
  std::lock_guard Lock(channel().Mutex);
  Message.Warnings = std::exchange(channel().Warnings, {});
  writeFully(channel().FD, writeReply(Message));
}

void abandonJob(const Twine &Cause) {
  channel().Mutex.lock(); // No reply may follow this one.
  sendReply(makeError(Cause));
  Scratch::removeAll();
  if (getpgrp() == getpid())
    kill(0, SIGKILL);
  _exit(1);
}

} // namespace jitspec
