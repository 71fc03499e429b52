// Clang's driver runs one job at a time, and stops at the first that fails. So
// with -t, or with a spare arch, we run the jobs of each arch ourselves.

#ifndef JITSPEC_WRAPPER_DEVICEJOBS_H
#define JITSPEC_WRAPPER_DEVICEJOBS_H

#include "JobArgs.h"

namespace jitspec {

/// Takes the jobs that it has run out of \p C. \returns their exit status.
int runDeviceJobsAhead(Compilation &C, const BuildPlan &Plan);

} // namespace jitspec

#endif
