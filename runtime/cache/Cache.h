// The store of compiled code and of profiles. Any fault in it is a miss, and
// the next store() replaces what was damaged.

#ifndef JITSPEC_CACHE_CACHE_H
#define JITSPEC_CACHE_CACHE_H

#include "CacheFolder.h"
#include "Entry.h"
#include "Request.h"
#include "Settings.h"
#include <functional>
#include <optional>

namespace jitspec {

/// Safe to use from many threads and processes at once.
class Cache {
public:
  /// Receives trouble that the user should hear of; the same text may repeat.
  using WarningHandler = std::function<void(const std::string &)>;

  /// Touches no file. Folders are made when something is stored.
  Cache(const Settings &Config, WarningHandler Warn);

  /// On the path of a first launch, so it must be quick. Counts as a use.
  std::optional<CompiledCode> find(llvm::StringRef Key) const;

  bool contains(llvm::StringRef Key) const;
  std::optional<Entry> findEntry(llvm::StringRef Key,
                                 bool CountsAsUse = false) const;

  /// Offers the record in each folder to \p Accept, until it takes one.
  bool search(const RecordName &Name, bool CountsAsUse,
              llvm::function_ref<bool(llvm::StringRef)> Accept) const;

  llvm::Error store(const Entry &E) const;
  /// Stores a record that is already encoded, and keeps to the size limit.
  llvm::Error storeRecord(const RecordName &Name, llvm::StringRef Bytes) const;

  /// Profiles are JSON text that the cache does not look into.
  std::optional<std::string> readProfile(llvm::StringRef Key) const;
  std::vector<std::string> readAllProfiles() const;

  /// Replaces a profile by what \p Merge makes of the stored one.
  llvm::Error updateProfile(
      llvm::StringRef Key,
      llvm::function_ref<std::string(std::optional<std::string>)> Merge) const;

  /// In the order of search: the read-only ones, then the writable one.
  llvm::ArrayRef<CacheFolder> folders() const { return Folders; }
  const CacheFolder &writableFolder() const { return Folders.back(); }
  /// Whether it exists and is trusted. Warns if it is not trusted.
  bool isUsable(const CacheFolder &Folder) const;
  uint64_t sizeLimit() const { return SizeLimit; }

private:
  std::vector<CacheFolder> Folders;
  uint64_t SizeLimit;
  WarningHandler Warn;
};

} // namespace jitspec

#endif
