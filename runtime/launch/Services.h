// What every part of the runtime needs. Made at the first CUDA call, so that a
// program can still set the environment in main, and never destroyed, so that
// exit handlers and running compiles can use it.

#ifndef JITSPEC_LAUNCH_SERVICES_H
#define JITSPEC_LAUNCH_SERVICES_H

#include "Cache.h"
#include "Log.h"
#include "Trace.h"

namespace jitspec {

struct Services {
  Services();

  Log Messages;
  Settings Config;
  Trace Timeline;
  Cache Store;
};

inline Services &services() {
  static auto *Instance = new Services;
  return *Instance;
}

} // namespace jitspec

#endif
