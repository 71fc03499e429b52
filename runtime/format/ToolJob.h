// What the jitspec command and the C API ask of a worker. Neither of them links
// a compiler, so each starts quickly and survives one that crashes. The replies
// are those of WorkerMessages.h.

#ifndef JITSPEC_FORMAT_TOOLJOB_H
#define JITSPEC_FORMAT_TOOLJOB_H

#include "Json.h"
#include "Settings.h"

namespace jitspec {

enum class Task : uint8_t {
  /// The body is a WorkerJob, served as for a program.
  Warm,
  /// The body is a SourceRequest. The reply's code is a whole entry.
  Source,
  /// The body is a WorkerJob with one request, compiled this far and without
  /// the cache. The reply's code is the IR, the PTX or a whole entry.
  EmitIR,
  EmitPTX,
  EmitEntry,
  /// The body is a path. The reply's code is that file's fatbinaries.
  ReadProgram,
  /// The body is an arch. The reply fails unless the compiler knows it.
  CheckArch,
};
llvm::ArrayRef<llvm::StringLiteral> enumNames(Task);

struct ToolJob {
  Task What = Task::Warm;
  llvm::StringRef Body;
  /// These two replace the settings of the environment.
  Blob CacheDir;
  AssemblerChoice Assembler = AssemblerChoice::Auto;
};

bool isToolJob(llvm::StringRef Bytes);
std::string writeToolJob(const ToolJob &Job);
llvm::Expected<ToolJob> readToolJob(llvm::StringRef Bytes);

} // namespace jitspec

#endif
