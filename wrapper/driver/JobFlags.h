// Reads a program's code generation flags off the jobs of its stock build, so
// that clang stays the only one to know what each driver option implies.

#ifndef JITSPEC_WRAPPER_JOBFLAGS_H
#define JITSPEC_WRAPPER_JOBFLAGS_H

#include "Manifest.h"

namespace clang::driver {
class Command;
} // namespace clang::driver

namespace jitspec {

/// \p Compile is the device cc1 job whose output the job \p Ptxas assembles.
CodegenFlags flagsOfJobs(const clang::driver::Command &Compile,
                         const clang::driver::Command &Ptxas);

} // namespace jitspec

#endif
