// The modules that the program has registered, and the contexts that it has
// used. It must never be destroyed, because programs launch kernels from exit
// handlers.

#ifndef JITSPEC_LAUNCH_PROCESS_H
#define JITSPEC_LAUNCH_PROCESS_H

#include "EditionSource.h"
#include "Registry.h"
#include <atomic>

namespace jitspec {

class Process {
public:
  /// \p FlushReplays hands the counts of graph launches to the kernels.
  Process(EditionSource::Factory MakeEditions,
          std::function<void()> FlushReplays)
      : MakeEditions(std::move(MakeEditions)),
        FlushReplays(std::move(FlushReplays)) {}

  /// The current context, set up as cudart would if there is none. Null if that
  /// fails, as the program's own call then will.
  std::shared_ptr<Context> enterContext(const Cudart &Runtime,
                                        Services &Support);
  /// Null if there is none, or if we have done nothing in it.
  std::shared_ptr<Context> knownContext();

  void unregister(void **Handle);
  void beforeReset();

  Registry Modules;

private:
  std::vector<std::shared_ptr<Context>> contexts();
  void retire(const std::shared_ptr<Context> &Dead);
  void flushCounts();
  void atExit();

  const EditionSource::Factory MakeEditions;
  const std::function<void()> FlushReplays;
  Services *Support = nullptr; ///< Set with Owner.
  std::atomic<bool> Exiting = false;
  std::atomic<int> Owner = 0; ///< The process that first used CUDA.
  std::mutex Mutex;
  std::map<uint64_t, std::shared_ptr<Context>> Contexts;
  /// Those that are gone, while some thread still has its view of them.
  std::vector<std::weak_ptr<Context>> Retired;
};

} // namespace jitspec

#endif
