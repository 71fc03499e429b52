// A bundle carries entries and profiles to another cache in one file. It holds
// records exactly as they are stored, between an opening envelope and a closing
// one that vouches for them all. It names no paths: a record goes where its key
// says. It is read and written a record at a time, so it may exceed memory.

#ifndef JITSPEC_CACHE_BUNDLE_H
#define JITSPEC_CACHE_BUNDLE_H

#include "Cache.h"

namespace jitspec {

struct BundleCounts {
  uint64_t Entries = 0, Profiles = 0;
  uint64_t Skipped = 0; ///< Damaged when exporting, present when importing.
};

/// Writes the entries with these keys and, if asked, every profile.
llvm::Expected<BundleCounts> exportBundle(const Cache &Store,
                                          llvm::ArrayRef<std::string> Keys,
                                          bool WithProfiles,
                                          const std::string &Path);

/// Stores nothing unless the whole bundle is sound. What the cache has stays.
llvm::Expected<BundleCounts> importBundle(const Cache &Store,
                                          const std::string &Path);

/// Gives up to Size bytes of a bundle from Offset.
using BundleReader = llvm::function_ref<llvm::Expected<std::string>(
    uint64_t Offset, uint64_t Size)>;
using RecordVisitor =
    llvm::function_ref<llvm::Error(const RecordName &, llvm::StringRef Bytes)>;

/// Visits each sound record; only the result says whether the whole is sound.
llvm::Error walkBundle(BundleReader Read, RecordVisitor Visit);

} // namespace jitspec

#endif
