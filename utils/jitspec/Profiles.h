// The profiles in the cache.

#ifndef JITSPEC_UTILS_PROFILES_H
#define JITSPEC_UTILS_PROFILES_H

#include "Command.h"
#include "WarmPlan.h"

namespace jitspec {

/// Leaves out, with a warning, those that cannot be read.
inline llvm::Expected<std::vector<Profile>> loadProfiles(const Session &S) {
  llvm::Expected<Client> Tools = S.client();
  if (!Tools)
    return Tools.takeError();
  return profilesIn(Tools->cache(), warn);
}

} // namespace jitspec

#endif
