// The profiles in the cache.

#ifndef JITSPEC_UTILS_PROFILES_H
#define JITSPEC_UTILS_PROFILES_H

#include "Command.h"
#include "Profile.h"

namespace jitspec {

/// Leaves out, with a warning, those that cannot be read.
inline llvm::Expected<std::vector<Profile>> loadProfiles(const Session &S) {
  llvm::Expected<Client> Tools = S.client();
  if (!Tools)
    return Tools.takeError();
  std::vector<Profile> Profiles;
  for (const std::string &Text : Tools->cache().readAllProfiles()) {
    if (llvm::Expected<Profile> P = readProfile(Text))
      Profiles.push_back(std::move(*P));
    else
      warn(llvm::toString(P.takeError()));
  }
  return Profiles;
}

} // namespace jitspec

#endif
