// One folder of the cache: where things lie in it, and whether it can be
// trusted with code that will be run. There is no index to keep in step: a key
// gives the path, and files appear by rename.

#ifndef JITSPEC_CACHE_CACHEFOLDER_H
#define JITSPEC_CACHE_CACHEFOLDER_H

#include "FileIO.h"
#include <vector>

namespace jitspec {

enum class RecordKind : uint8_t { Entry, Profile };

struct RecordName {
  RecordKind Kind;
  std::string Key;
};

struct RecordFile : RecordName {
  uint64_t Size = 0;
  int64_t LastUsed = 0; ///< Nanoseconds since 1970.
};

class CacheFolder {
public:
  CacheFolder(std::string Root, bool Writable, bool Shared)
      : Root(std::move(Root)), Writable(Writable), Shared(Shared) {}

  const std::string &root() const { return Root; }
  bool writable() const { return Writable; }
  std::string path(const RecordName &Name) const;

  /// Fails if others could have chosen its contents. False if it is absent.
  llvm::Expected<bool> check() const;

  /// Creates it, and fails if nothing could be stored in it.
  llvm::Error checkWritable() const;

  /// Makes NFS forget that it did not find the record a moment ago.
  void refresh(const RecordName &Name) const;

  /// Refuses a file that others could have written.
  llvm::Expected<InputFile> open(const RecordName &Name) const;
  llvm::Error write(const RecordName &Name, llvm::StringRef Bytes) const;

  /// Creates the folder \p Name inside this one, and gives its path and the
  /// mode for files in it. Both take the permissions of the root, which is
  /// private unless the user made it.
  struct Subfolder {
    std::string Path;
    mode_t FileMode;
  };
  llvm::Expected<Subfolder> prepare(llvm::StringRef Name) const;

  /// The regular files whose place and name are those of a record whose key
  /// starts with \p Prefix. In a writable folder no link is followed, so these
  /// are safe to remove.
  std::vector<RecordName> names(RecordKind Kind,
                                llvm::StringRef Prefix = "") const;
  /// Those of both kinds.
  std::vector<RecordName> names() const;
  std::vector<RecordFile> files() const;

  /// Removes the drafts and locks that killed processes left behind.
  void removeLeftovers() const;

private:
  bool trusts(const struct stat &Status) const;

  std::string Root;
  bool Writable, Shared;
};

} // namespace jitspec

#endif
