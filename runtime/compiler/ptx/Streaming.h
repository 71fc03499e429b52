// Tells the caches that data will not be used again.

#ifndef JITSPEC_COMPILER_STREAMING_H
#define JITSPEC_COMPILER_STREAMING_H

#include <string>

namespace jitspec {

/// Marks the plain accesses to global memory: the loads if bit 0 of \p Which is
/// set, and the stores if bit 1 is.
void markStreaming(std::string &PTX, unsigned Which);

} // namespace jitspec

#endif
