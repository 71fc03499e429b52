// A worker serves one job and exits. It reads the job from its standard input
// and appends one reply per request, in order, to its standard output. Both are
// memory files, so it finishes and fills the cache even if the program is gone.

#ifndef JITSPEC_FORMAT_WORKERMESSAGES_H
#define JITSPEC_FORMAT_WORKERMESSAGES_H

#include "Request.h"

namespace jitspec {

constexpr const char *NotCached =
    "it is not cached, and JITSPEC_NO_COMPILE is set";

struct WorkerJob {
  std::vector<CompileRequest> Requests;
  /// No launch waits for it, so it should yield the CPU.
  bool Background = false;
  llvm::StringRef Image; ///< The payload of a bitcode image.
};

/// Where the worker got the code.
enum class Origin : uint8_t { Compiled, Cache, Remote };
llvm::ArrayRef<llvm::StringLiteral> enumNames(Origin);

struct WorkerReply {
  std::string Failure; ///< Empty on success.
  Origin From = Origin::Compiled;
  /// Trouble that did not stop the work. Each text is shown once per process.
  std::vector<std::string> Warnings;
  CompiledCode Code;
};

std::string writeJob(const WorkerJob &Job);
llvm::Expected<WorkerJob> readJob(llvm::StringRef Bytes);

std::string writeReply(const WorkerReply &Reply);
/// Takes one reply off the front of \p Bytes.
llvm::Expected<WorkerReply> readReply(llvm::StringRef &Bytes);

} // namespace jitspec

#endif
