// Keeps one kernel's profile in the cache, merged with what other processes and
// other contexts have written since it was read.

#ifndef JITSPEC_CLIENT_PROFILESTORE_H
#define JITSPEC_CLIENT_PROFILESTORE_H

#include "Profile.h"

namespace jitspec {

struct Services;

class ProfileStore : public std::enable_shared_from_this<ProfileStore> {
public:
  /// Reads the stored profile of the kernel whose code \p Generic names.
  ProfileStore(Services &Support, const KeyInputs &Generic,
               const std::string &Device);

  /// As it was read. Not to be called after a save.
  const Profile &saved() const { return Saved; }
  /// The clerk must have no save of this store left to do.
  void save(const Profile &Now);
  /// Leaves it to the clerk.
  void saveLater(Profile Now);
  /// The kernel's profiles for other GPUs, and for other builds.
  std::vector<Profile> relatives() const;

private:
  Services &Support;
  Profile Saved;
  const std::string Key;
};

} // namespace jitspec

#endif
