#include "Lease.h"
#include "Request.h"
#include <csignal>
#include <fcntl.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace jitspec {

/// Reads past any cached size, which /proc and NFS both get wrong.
static std::optional<std::string> readShortFile(const char *Path) {
  int FD = open(Path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
  if (FD < 0)
    return std::nullopt;
  char Buffer[256];
  ssize_t Size = read(FD, Buffer, sizeof(Buffer));
  close(FD);
  return std::string(Buffer, std::max<ssize_t>(Size, 0));
}

std::string machineName() {
  char Host[256] = {};
  gethostname(Host, sizeof(Host) - 1);
  return readShortFile("/proc/sys/kernel/random/boot_id").value_or(Host);
}

/// Names the set of processes in which our process ID has a meaning.
static std::string processSpace() {
  struct stat Namespace = {};
  stat("/proc/self/ns/pid", &Namespace);
  return contentHash(machineName() + std::to_string(Namespace.st_ino));
}

Lease::Lease(const CacheFolder &Folder, StringRef Name,
             Clock::duration Patience)
    : Patience(Patience) {
  if (auto Locks = expectedToOptional(Folder.prepare("locks"))) {
    Stem = Locks->Path + "/" + contentHash(Name) + ".";
    Mode = Locks->FileMode;
  }
}

Lease::~Lease() {
  if (FD < 0)
    return;
  // One who was taken over must not remove the files of a later holder.
  struct stat Mine, Current;
  bool StillMine = !fstat(FD, &Mine) &&
                   !lstat(path(Generation).c_str(), &Current) &&
                   Mine.st_ino == Current.st_ino;
  close(FD);
  for (unsigned I = 0; StillMine && I <= Generation; ++I)
    unlink(path(I).c_str());
}

std::string Lease::path(unsigned Number) const {
  return Stem + std::to_string(Number);
}

void Lease::renew() {
  if (FD < 0)
    return;
  std::string Text =
      processSpace() + " " + std::to_string(getpid()) + " " + randomToken();
  lseek(FD, 0, SEEK_SET);
  writeFully(FD, Text);
  // NFS sends the data when any descriptor of the file is closed.
  if (int Copy = fcntl(FD, F_DUPFD_CLOEXEC, 0); Copy >= 0)
    close(Copy);
}

bool Lease::holderIsGone(StringRef Contents) {
  auto [Space, Rest] = Contents.split(' ');
  pid_t Holder = 0;
  if (Space == processSpace() &&
      !Rest.split(' ').first.getAsInteger(10, Holder) && Holder > 0 &&
      kill(Holder, 0) && errno == ESRCH)
    return true;

  std::string Seen = std::to_string(Generation) + ":" + Contents.str();
  if (Seen != LastSeen) {
    LastSeen = std::move(Seen);
    LastChange = Clock::now();
  }
  return Clock::now() - LastChange > Patience;
}

bool Lease::tryAcquire() {
  if (Stem.empty() || FD >= 0)
    return true;
  for (Generation = 0;; ++Generation) {
    std::string Path = path(Generation);
    FD = open(Path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, Mode);
    if (FD >= 0) {
      fchmod(FD, Mode);
      renew();
      return true;
    }
    if (errno != EEXIST)
      return true;
    struct stat Next;
    if (!lstat(path(Generation + 1).c_str(), &Next))
      continue;
    if (!holderIsGone(readShortFile(Path.c_str()).value_or("")))
      return false;
    // A holder that ended well has removed its file meanwhile.
    if (lstat(Path.c_str(), &Next))
      return false;
  }
}

bool Lease::acquireBy(Clock::time_point Deadline) {
  for (auto Pause = 1ms; !tryAcquire(); Pause = std::min(Pause * 2, 32ms)) {
    if (Clock::now() >= Deadline)
      return false;
    std::this_thread::sleep_for(Pause);
  }
  return true;
}

} // namespace jitspec
