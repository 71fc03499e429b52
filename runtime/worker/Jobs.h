// Serves the jobs of programs (WorkerMessages.h) and of tools (ToolJob.h).

#ifndef JITSPEC_WORKER_JOBS_H
#define JITSPEC_WORKER_JOBS_H

#include "Settings.h"
#include "llvm/Support/Error.h"

namespace jitspec {

/// Sends the replies. An error is a reply that is still to be sent.
llvm::Error serveJob(llvm::StringRef Bytes, Settings Config);

} // namespace jitspec

#endif
