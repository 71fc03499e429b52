// Keeps one kernel's profile in the cache, merged with what other processes and
// other contexts have written since it was read.

#ifndef JITSPEC_CLIENT_PROFILESTORE_H
#define JITSPEC_CLIENT_PROFILESTORE_H

#include "Profile.h"

namespace jitspec {

struct Services;

class ProfileStore {
public:
  /// Reads the stored profile of the kernel that \p Generic asks for.
  ProfileStore(Services &Support, const BitcodeImage &Image,
               const CompileRequest &Generic, const std::string &Device);

  /// As last read or saved.
  const Profile &saved() const { return Saved; }
  void save(const Profile &Now);

private:
  Services &Support;
  Profile Saved;
};

} // namespace jitspec

#endif
