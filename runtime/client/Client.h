// What the C API and the jitspec command have in common: a cache, and workers
// to fill it.

#ifndef JITSPEC_CLIENT_CLIENT_H
#define JITSPEC_CLIENT_CLIENT_H

#include "Cache.h"
#include "SourceRequest.h"
#include "ToolJob.h"
#include "WorkerMessages.h"
#include "WorkerProcess.h"

namespace jitspec {

/// Safe to use from many threads, if the warning handler is.
class Client {
public:
  Client(Settings Config, Cache::WarningHandler Warn)
      : Config(std::move(Config)), Warn(std::move(Warn)),
        Store(this->Config, this->Warn) {}

  const Settings &settings() const { return Config; }
  const Cache &cache() const { return Store; }

  /// Runs a worker to its end. If it gave fewer than \p Count replies, the
  /// last one says why.
  std::vector<WorkerReply> run(Task What, llvm::StringRef Body,
                               size_t Count) const;
  /// For a task with one reply, whose failure becomes the error.
  llvm::Expected<WorkerReply> ask(Task What, llvm::StringRef Body) const;

  /// Starts no worker if the result is cached.
  llvm::Expected<Entry> compile(const SourceRequest &Request,
                                Origin *From = nullptr) const;

  /// Compiles a source or adopts a cubin, and gives the key. Unlike compile(),
  /// it fails if the entry cannot be kept. What the cache has already stays.
  llvm::Expected<std::string> add(const SourceRequest &Request) const;
  /// Keeps \p Cubin as the result of \p Request.
  llvm::Expected<std::string> add(const SourceRequest &Request,
                                  llvm::StringRef Cubin) const;

private:
  llvm::Expected<std::string> keep(llvm::Expected<Entry> Made) const;

  Settings Config;
  Surroundings Start = Surroundings::current();
  Cache::WarningHandler Warn;
  Cache Store;
};

} // namespace jitspec

#endif
