// File access that is safe inside someone else's process. LLVM's own helpers
// install signal handlers, abort on a write error, or map files, which turns an
// NFS fault into SIGBUS.

#ifndef JITSPEC_SUPPORT_FILEIO_H
#define JITSPEC_SUPPORT_FILEIO_H

#include "llvm/Support/Error.h"
#include <string>
#include <sys/stat.h>
#include <utility>

namespace jitspec {

/// "cannot <Action> '<Path>': <errno's text>", with errno as its error code.
llvm::Error fileError(llvm::StringRef Action, llvm::StringRef Path);

/// A regular file that is open for reading.
class InputFile {
public:
  static llvm::Expected<InputFile> open(const std::string &Path);
  InputFile(InputFile &&Other) noexcept
      : Path(std::move(Other.Path)), FD(std::exchange(Other.FD, -1)),
        Status(Other.Status) {}
  ~InputFile();

  const struct stat &status() const { return Status; }
  uint64_t size() const { return Status.st_size; }

  /// Gives less than \p Size bytes only at the end of the file.
  llvm::Expected<std::string> read(uint64_t Offset, uint64_t Size) const;
  /// Refuses a file above \p Limit bytes without reading it.
  llvm::Expected<std::string> readAll(uint64_t Limit) const;

  /// Sets the modification time to now, if that is allowed.
  void touch() const;

private:
  InputFile(std::string Path, int FD) : Path(std::move(Path)), FD(FD) {}

  std::string Path;
  int FD;
  struct stat Status = {};
};

llvm::Expected<std::string> readWholeFile(const std::string &Path,
                                          uint64_t Limit = UINT64_MAX);

/// Writes at the position of \p FD. Fails where write() would raise SIGXFSZ.
bool writeFully(int FD, llvm::StringRef Bytes);

/// A file that appears under its name whole, or not at all.
class AtomicFile {
public:
  /// The draft is \p DraftStem plus a dot and 16 hex digits, by default next to
  /// \p Path. In that case a link is followed, and a device or pipe refused.
  static llvm::Expected<AtomicFile> create(const std::string &Path,
                                           const std::string &DraftStem = "",
                                           mode_t Mode = 0666);
  AtomicFile(AtomicFile &&Other) noexcept
      : Path(std::move(Other.Path)), Draft(std::exchange(Other.Draft, "")),
        FD(std::exchange(Other.FD, -1)) {}
  ~AtomicFile();

  int descriptor() const { return FD; }
  llvm::Error append(llvm::StringRef Bytes);
  llvm::Error commit();

private:
  AtomicFile(std::string Path, std::string Draft, int FD)
      : Path(std::move(Path)), Draft(std::move(Draft)), FD(FD) {}

  std::string Path, Draft;
  int FD;
};

llvm::Error writeWholeFile(const std::string &Path, llvm::StringRef Bytes);

/// As writeWholeFile, for a path from a command line: it may also be a device,
/// a pipe, or "-" for standard output.
llvm::Error writeOutputFile(const std::string &Path, llvm::StringRef Bytes);

/// 16 hex digits that no other process, here or on another machine, picks.
std::string randomToken();

} // namespace jitspec

#endif
