// Lists a cache, and finds entries by the start of their keys. Nothing here is
// on the path of a launch.

#ifndef JITSPEC_CACHE_CATALOG_H
#define JITSPEC_CACHE_CATALOG_H

#include "Cache.h"

namespace jitspec {

struct ListedEntry {
  EntrySummary Summary;
  const CacheFolder *Folder = nullptr;
  uint64_t Size = 0;
  int64_t LastUsed = 0; ///< Seconds since 1970.
};

/// One object, as `jitspec cache list --json` and the C API give it.
void writeJson(llvm::json::OStream &Out, const ListedEntry &Listed);
/// All but the code, as `jitspec cache show --json` and the C API give it.
llvm::json::Value describeAsJson(const Entry &E);

/// Fails, where the runtime would only warn, if a folder cannot be used.
llvm::Error checkFolders(const Cache &Store);

/// Every entry with a sound head, once, in the order of their keys.
std::vector<ListedEntry> listEntries(const Cache &Store);

/// Fails with invalid_argument unless \p Prefix could start a key.
llvm::Error checkKeySyntax(llvm::StringRef Prefix);

/// The key that starts with \p Prefix, or nothing. Several are an error.
llvm::Expected<std::optional<std::string>> completeKey(const Cache &Store,
                                                       llvm::StringRef Prefix);

/// The entry whose key starts with \p Prefix. Its absence has the error code
/// no_such_file_or_directory.
llvm::Expected<Entry> lookUpEntry(const Cache &Store, llvm::StringRef Prefix,
                                  bool CountsAsUse = false);

struct FolderStatistics {
  uint64_t Entries = 0, Profiles = 0, Bytes = 0;
};
FolderStatistics statistics(const CacheFolder &Folder);

} // namespace jitspec

#endif
