// The worker's side of the conversation. Whatever goes wrong, be it a fatal
// error in LLVM or a compile that never ends, the reason goes out as a reply.

#ifndef JITSPEC_WORKER_REPLIES_H
#define JITSPEC_WORKER_REPLIES_H

#include "WorkerMessages.h"

namespace jitspec {

/// Takes standard output for the replies, and sends whatever a library prints
/// there to standard error instead.
void beginReplies();

/// Goes out with the next reply.
void addWarning(const std::string &Text);

/// Writes at once, since the program reads while the job still runs.
void sendReply(llvm::Expected<WorkerReply> Reply);

/// Sends a failure, then ends the worker and any assembler that it started.
[[noreturn]] void abandonJob(const llvm::Twine &Cause);

} // namespace jitspec

#endif
