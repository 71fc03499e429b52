// Runs the worker without the program noticing: it gets no SIGCHLD, wait()
// finds no child, and none of its descriptors is inherited.

#ifndef JITSPEC_CLIENT_WORKERPROCESS_H
#define JITSPEC_CLIENT_WORKERPROCESS_H

#include "Settings.h"
#include <functional>

namespace jitspec {

struct WorkerOutput {
  std::string Replies; ///< All that it wrote, also if it failed later.
  std::string Failure; ///< Why it did not start or end well; else empty.
};

/// The folder and the environment in which the settings were read. A worker
/// starts in them, whatever the program has changed since.
struct Surroundings {
  std::string Folder; ///< Empty if it is not known.
  std::vector<std::string> Variables;

  static Surroundings current();
};

/// Returns once the worker runs, so the program may exit at any time after.
/// \p Done is called exactly once, usually on another thread. The job may take
/// \p Compiles times the compile timeout.
void startWorker(const Settings &Config, const Surroundings &Start,
                 llvm::StringRef Job, size_t Compiles,
                 std::function<void(WorkerOutput)> Done);

/// The same, and waits for its end.
WorkerOutput runWorker(const Settings &Config, const Surroundings &Start,
                       llvm::StringRef Job, size_t Compiles);

/// Where the worker is expected.
std::string workerPath(const Settings &Config);

} // namespace jitspec

#endif
