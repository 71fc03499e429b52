// A guard at the start of a kernel must not read through a pointer that the
// kernel itself would leave alone, as it may be invalid. But if any one thread
// is sure to read through it, then all may.

#ifndef JITSPEC_PLUGIN_CERTAINREADS_H
#define JITSPEC_PLUGIN_CERTAINREADS_H

#include "Facts.h"
#include <map>

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// For each pointer field, as Location::root(), an offset at which some thread
/// of every launch with the facts \p F reads. Those must have been applied.
std::map<Location, uint32_t> findCertainReads(llvm::Function &Kernel,
                                              const Facts &F);

} // namespace jitspec

#endif
