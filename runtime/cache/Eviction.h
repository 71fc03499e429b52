// Keeps a folder within its size. Adding up a large cache after every compile
// would be slow, so writers append what they add to a small ledger, and the
// folder is scanned only when the ledger's sum passes the limit or the ledger
// grows long. A file's modification time is its time of last use.

#ifndef JITSPEC_CACHE_EVICTION_H
#define JITSPEC_CACHE_EVICTION_H

#include "CacheFolder.h"
#include <optional>

namespace jitspec {

/// Bounds the time and memory of a scan, whatever the size limit.
constexpr uint64_t MaxRecords = 1'000'000;

struct PruneGoal {
  std::optional<uint64_t> MaxBytes;
  std::optional<uint64_t> MaxIdleSeconds;
};

struct PruneResult {
  uint64_t Entries = 0, Profiles = 0, Bytes = 0; ///< That were removed.
};

/// Removes records, the least recently used first, until the goal is met.
llvm::Expected<PruneResult> prune(const CacheFolder &Folder,
                                  const PruneGoal &Goal);

/// Notes that \p Added bytes were written, and prunes if that passes \p Limit,
/// where 0 is no limit.
void accountFor(const CacheFolder &Folder, uint64_t Added, uint64_t Limit);

} // namespace jitspec

#endif
