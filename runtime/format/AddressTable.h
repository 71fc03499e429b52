// A kernel compiled on its own reaches the variables of the home module through
// a table of addresses in its constant memory. Cached code holds placeholders,
// which are patched just before loading. Writing the table after loading would
// need a copy, which synchronizes and is illegal during stream capture.

#ifndef JITSPEC_FORMAT_ADDRESSTABLE_H
#define JITSPEC_FORMAT_ADDRESSTABLE_H

#include "Request.h"

namespace jitspec {

/// The initial value of the slot for KernelInfo::Variables[Index]. The table is
/// an array of i64, and is kept even if no slot is read.
constexpr uint64_t addressPlaceholder(size_t Index) {
  return 0x6a73'c3a9'5e00'0000 + Index;
}

/// Fails, with \p Code unusable, if it has no table of that size.
llvm::Error bindAddresses(CompiledCode &Code,
                          llvm::ArrayRef<uint64_t> Addresses);

} // namespace jitspec

#endif
