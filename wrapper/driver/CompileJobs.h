// Gives the jobs that compile source code our plugins, headers and macros.

#ifndef JITSPEC_WRAPPER_COMPILEJOBS_H
#define JITSPEC_WRAPPER_COMPILEJOBS_H

#include "JobArgs.h"

namespace jitspec {

/// Whether \p A works on a CUDA file, for the host or for the device.
bool comesFromCuda(const clang::driver::Action *A);

void editCompileJobs(Compilation &C, const BuildPlan &Plan,
                     const Installation &Install);

} // namespace jitspec

#endif
