// Edits the jobs that clang's driver planned for a stock build.

#ifndef JITSPEC_WRAPPER_JOBS_H
#define JITSPEC_WRAPPER_JOBS_H

#include "Arguments.h"

namespace clang::driver {
class Compilation;
} // namespace clang::driver

namespace jitspec {

/// Temporary files, each with the name that nvcc's -keep gives it.
using KeptFiles = std::vector<std::pair<std::string, std::string>>;

llvm::Expected<KeptFiles> editJobs(clang::driver::Compilation &C,
                                   const BuildPlan &Plan,
                                   const Installation &Install);

} // namespace jitspec

#endif
