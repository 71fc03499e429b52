// What the runtime has in common with no GPU in view: settings, log, trace,
// cache and ledger. It is handed to each part that needs it.

#ifndef JITSPEC_CLIENT_SERVICES_H
#define JITSPEC_CLIENT_SERVICES_H

#include "Cache.h"
#include "Clerk.h"
#include "Ledger.h"
#include "Log.h"
#include "ReadAhead.h"
#include "Trace.h"
#include "WorkerProcess.h"
#include <atomic>

namespace jitspec {

struct Services {
  /// Reads the settings from the environment. The run began at \p Began.
  explicit Services(double Began);

  /// For how many more microseconds the program may be held for the compile of
  /// a variant. It is infinite if there is no limit.
  double patience() const;
  bool waits() const { return patience() > 0; }

  Log Messages;
  Settings Config;
  Surroundings Start = Surroundings::current();
  Trace Timeline;
  Cache Store;
  ReadAhead Profiles{Store};
  Ledger Books;
  /// On the ledger's clock, or 0 if JITSPEC_SEARCH_TIME is.
  const double SearchUntil =
      Config.SearchTime ? Books.now() + Config.SearchTime * 1e6 : 0;
  Clerk Chores;
  std::atomic<unsigned> RunningWorkers = 0;
};

} // namespace jitspec

#endif
