// A body's key cannot cover the headers that its source includes, since only
// the compiler learns which they are. So a cached body lists them, to be
// checked.

#ifndef JITSPEC_CACHE_HEADERSTAMP_H
#define JITSPEC_CACHE_HEADERSTAMP_H

#include "Bodies.h"

namespace jitspec {

/// Empty if the headers are as they were when \p Compiled was made. Otherwise
/// the result is stale: ask again with this as the Stamp, and check that too.
std::string headerStamp(const Body &Compiled);

} // namespace jitspec

#endif
