#include "FileIO.h"
#include "Errors.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"
#include <chrono>
#include <fcntl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

namespace jitspec {

Error fileError(StringRef Action, StringRef Path) {
  std::error_code Code = errnoAsErrorCode();
  return createStringError(Code, "cannot " + Action + " '" + Path +
                                     "': " + Code.message());
}

Expected<InputFile> InputFile::open(const std::string &Path) {
  // O_NONBLOCK, since opening a FIFO would wait for a writer.
  int FD = sys::RetryAfterSignal(-1, ::open, Path.c_str(),
                                 O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (FD < 0)
    return fileError("read", Path);
  InputFile File(Path, FD);
  if (fstat(FD, &File.Status))
    return fileError("read", Path);
  if (!S_ISREG(File.Status.st_mode))
    return makeError("'" + Path + "' is not a regular file");
  return File;
}

InputFile::~InputFile() {
  if (FD >= 0)
    close(FD);
}

Expected<std::string> InputFile::read(uint64_t Offset, uint64_t Size) const {
  std::string Bytes(std::min(Size, size() - std::min(Offset, size())), '\0');
  size_t Done = 0;
  while (Done < Bytes.size()) {
    ssize_t Count = sys::RetryAfterSignal(-1, ::pread, FD, &Bytes[Done],
                                          Bytes.size() - Done, Offset + Done);
    if (Count < 0)
      return fileError("read", Path);
    if (Count == 0)
      break;
    Done += Count;
  }
  Bytes.resize(Done);
  return Bytes;
}

Expected<std::string> InputFile::readAll(uint64_t Limit) const {
  if (size() > Limit)
    return makeError("'" + Path + "' has " + Twine(size()) +
                     " bytes, above the limit of " + Twine(Limit));
  return read(0, size());
}

void InputFile::touch() const { futimens(FD, nullptr); }

Expected<std::string> readWholeFile(const std::string &Path, uint64_t Limit) {
  Expected<InputFile> File = InputFile::open(Path);
  if (!File)
    return File.takeError();
  return File->readAll(Limit);
}

bool writeFully(int FD, StringRef Bytes) {
  rlimit Limit;
  struct stat Status;
  if (!getrlimit(RLIMIT_FSIZE, &Limit) && Limit.rlim_cur != RLIM_INFINITY &&
      !fstat(FD, &Status) && S_ISREG(Status.st_mode) &&
      Status.st_size + Bytes.size() > Limit.rlim_cur) {
    errno = EFBIG;
    return false;
  }
  while (!Bytes.empty()) {
    ssize_t Count =
        sys::RetryAfterSignal(-1, ::write, FD, Bytes.begin(), Bytes.size());
    if (Count < 0)
      return false;
    Bytes = Bytes.drop_front(Count);
  }
  return true;
}

Expected<AtomicFile> AtomicFile::create(const std::string &Path,
                                        const std::string &DraftStem,
                                        mode_t Mode) {
  struct stat Status;
  if (DraftStem.empty() && !stat(Path.c_str(), &Status)) {
    if (!S_ISREG(Status.st_mode))
      return makeError("cannot write '" + Path + "': not a regular file");
    SmallString<256> Target;
    if (sys::fs::is_symlink_file(Path) && !sys::fs::real_path(Path, Target))
      return create(std::string(Target), std::string(Target), Mode);
  }
  std::string Draft =
      (DraftStem.empty() ? Path : DraftStem) + "." + randomToken();
  int FD = sys::RetryAfterSignal(-1, ::open, Draft.c_str(),
                                 O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, Mode);
  if (FD < 0)
    return fileError("write", Path);
  return AtomicFile(Path, std::move(Draft), FD);
}

AtomicFile::~AtomicFile() {
  if (FD >= 0)
    close(FD);
  if (!Draft.empty())
    unlink(Draft.c_str());
}

Error AtomicFile::append(StringRef Bytes) {
  return writeFully(FD, Bytes) ? Error::success() : fileError("write", Path);
}

Error AtomicFile::commit() {
  // NFS reports a full disk only on close. There is no fsync: the checksums
  // catch what a power cut leaves behind.
  if (close(std::exchange(FD, -1)) || rename(Draft.c_str(), Path.c_str()))
    return fileError("write", Path);
  Draft.clear();
  return Error::success();
}

Error writeWholeFile(const std::string &Path, StringRef Bytes) {
  Expected<AtomicFile> File = AtomicFile::create(Path);
  if (!File)
    return File.takeError();
  if (Error E = File->append(Bytes))
    return E;
  return File->commit();
}

Error writeOutputFile(const std::string &Path, StringRef Bytes) {
  struct stat Status;
  if (Path != "-" && (stat(Path.c_str(), &Status) || S_ISREG(Status.st_mode)))
    return writeWholeFile(Path, Bytes);
  int FD = Path == "-" ? dup(STDOUT_FILENO)
                       : ::open(Path.c_str(), O_WRONLY | O_CLOEXEC);
  scope_exit Close([&] { close(FD); });
  return FD >= 0 && writeFully(FD, Bytes) ? Error::success()
                                          : fileError("write", Path);
}

std::string randomToken() {
  uint64_t Value;
  if (getrandom(&Value, sizeof(Value), GRND_NONBLOCK) != sizeof(Value))
    Value = std::chrono::system_clock::now().time_since_epoch().count() ^
            uint64_t(get_threadid()) << 40;
  return utohexstr(Value, /*LowerCase=*/true, /*Width=*/16);
}

} // namespace jitspec
