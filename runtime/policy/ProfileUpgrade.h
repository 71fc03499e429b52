// Turns the JSON of an earlier version of a profile into that of the current
// one.

#ifndef JITSPEC_POLICY_PROFILEUPGRADE_H
#define JITSPEC_POLICY_PROFILEUPGRADE_H

#include "llvm/Support/JSON.h"

namespace jitspec {

/// Leaves alone whatever is not as version 1 wrote it, for the reader to
/// refuse.
void upgradeProfileFromVersion1(llvm::json::Object &Profile);

} // namespace jitspec

#endif
