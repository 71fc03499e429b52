// What the runtime has in common with no GPU in view: settings, log, trace and
// cache. It is handed to each part that needs it.

#ifndef JITSPEC_CLIENT_SERVICES_H
#define JITSPEC_CLIENT_SERVICES_H

#include "Cache.h"
#include "Log.h"
#include "Trace.h"
#include <atomic>

namespace jitspec {

struct Services {
  /// Reads the settings from the environment.
  Services();

  Log Messages;
  Settings Config;
  std::string StartFolder; ///< Where the settings were read.
  Trace Timeline;
  Cache Store;
  std::atomic<unsigned> RunningWorkers = 0;
};

} // namespace jitspec

#endif
