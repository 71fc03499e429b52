// Reads what ptxas, nvlink and nvJitLink print when AssemblyJob::PtxasArgs has
// -v.

#ifndef JITSPEC_COMPILER_RESOURCEREPORT_H
#define JITSPEC_COMPILER_RESOURCEREPORT_H

#include "Request.h"

namespace jitspec {

/// For the log of a job with one kernel. Nothing if it holds no report.
std::optional<Resources> readResourceReport(llvm::StringRef Log);

} // namespace jitspec

#endif
