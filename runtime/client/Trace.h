// Shows the JIT's own work, as NVTX ranges and in a Chrome trace.

#ifndef JITSPEC_CLIENT_TRACE_H
#define JITSPEC_CLIENT_TRACE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include <chrono>
#include <mutex>

namespace jitspec {

class Trace {
public:
  /// With an empty \p File, only NVTX ranges are made.
  explicit Trace(std::string File) : File(std::move(File)) {}

  /// Lasts as long as the object, which may end on another thread.
  class Span {
  public:
    Span(Trace &Owner, llvm::StringRef Action, llvm::StringRef Subject);
    ~Span();
    Span(const Span &) = delete;

  private:
    Trace &Owner;
    llvm::StringRef Action;
    std::string Subject;
    uint64_t Range, Thread;
    std::chrono::steady_clock::time_point Start;
  };

  llvm::Error write();

private:
  std::string File;
  std::mutex Mutex;
  llvm::json::Array Events;
};

} // namespace jitspec

#endif
