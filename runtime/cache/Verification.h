// Finds damage in records, by reading each one whole.

#ifndef JITSPEC_CACHE_VERIFICATION_H
#define JITSPEC_CACHE_VERIFICATION_H

#include "Cache.h"

namespace jitspec {

/// Checks the checksums of a record, and gives the name that it should have.
llvm::Expected<RecordName> identifyRecord(llvm::StringRef Bytes);

/// Checks that a record is sound, and is what its name says.
llvm::Error verifyRecord(const RecordName &Name, llvm::StringRef Bytes);

struct Damage {
  std::string Path, Cause;
  bool Removed = false;
};

struct Verification {
  uint64_t Checked = 0;
  std::vector<Damage> Damaged;
};

/// Reads every record. \p Repair removes damaged ones from the writable folder.
Verification verifyCache(const Cache &Store, bool Repair);

} // namespace jitspec

#endif
