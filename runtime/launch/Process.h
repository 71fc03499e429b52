// The root of the runtime's state: the modules and the contexts. It is never
// destroyed, because programs launch kernels from exit handlers.

#ifndef JITSPEC_LAUNCH_PROCESS_H
#define JITSPEC_LAUNCH_PROCESS_H

#include "Registry.h"
#include "Replacements.h"
#include <atomic>

namespace jitspec {

class Context;

class Process {
public:
  /// The current context, set up as cudart would if there is none. Null if that
  /// fails, as the program's own call then will.
  std::shared_ptr<Context> enterContext(const Cudart &Runtime);
  /// Null if there is none, or if we have done nothing in it.
  std::shared_ptr<Context> knownContext();

  void unregister(void **Handle);
  void beforeReset();

  /// Makes every thread drop what it has looked up.
  void invalidate() { ++Generation; }
  uint64_t generation() const {
    return Generation.load(std::memory_order_acquire);
  }

  Registry Modules;
  Replacements Supplied;

private:
  std::vector<std::shared_ptr<Context>> contexts();
  void retire(const std::shared_ptr<Context> &Dead);
  void atExit();

  std::atomic<uint64_t> Generation = 0;
  std::atomic<bool> Exiting = false;
  std::atomic<int> Owner = 0; ///< The process that first used CUDA.
  std::mutex Mutex;
  std::map<uint64_t, std::shared_ptr<Context>> Contexts;
  /// Those that are gone, while some thread still has its view of them.
  std::vector<std::weak_ptr<Context>> Retired;
};

inline Process &process() {
  static auto *Instance = new Process;
  return *Instance;
}

} // namespace jitspec

#endif
