// Lets a kernel start while the one before it on its stream is still ending.

#ifndef JITSPEC_COMPILER_OVERLAP_H
#define JITSPEC_COMPILER_OVERLAP_H

#include "Arch.h"

namespace jitspec {

/// Returns whether it did, which it cannot for a \p GPU before sm_90. The
/// kernel must read memory through no assembly of its own, and no texture.
bool awaitPredecessor(std::string &PTX, Arch GPU);

} // namespace jitspec

#endif
