// The guard of Facts::Distinct. It asks the driver, since we do not see every
// allocation.

#ifndef JITSPEC_LAUNCH_ALLOCATIONS_H
#define JITSPEC_LAUNCH_ALLOCATIONS_H

#include "Launch.h"

namespace jitspec {

/// False also where that cannot be proven.
bool hasDistinctPointers(const Launch &L, const KernelInfo &Kernel);

} // namespace jitspec

#endif
