// Reads the profiles that earlier runs have left.

#ifndef JITSPEC_CLIENT_PROFILEREADER_H
#define JITSPEC_CLIENT_PROFILEREADER_H

#include "Cache.h"
#include "Profile.h"

namespace jitspec {

/// The sound ones among the cache's profiles.
std::vector<Profile>
profilesIn(const Cache &Store,
           const Cache::WarningHandler &Unreadable = nullptr);

/// Appends those of a cache folder, a bundle or a stored profile.
llvm::Error readProfiles(const std::string &Path,
                         std::vector<Profile> &Profiles);

} // namespace jitspec

#endif
