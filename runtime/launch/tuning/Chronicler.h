// Tells of what happens to a kernel's shapes: in the log, and in its profile.

#ifndef JITSPEC_LAUNCH_CHRONICLER_H
#define JITSPEC_LAUNCH_CHRONICLER_H

#include "ProfileStore.h"
#include "VariantSet.h"

namespace jitspec {

class Chronicler {
public:
  /// Reads the profile, unless the policy has no use for one.
  Chronicler(Services &Support, const Subject &Target);

  /// To be called before any save.
  Profile earlier() const { return Store ? Store->saved() : Profile(); }
  std::vector<Profile> relatives() const { return Store->relatives(); }

  /// Drops a variant that may be wrong, with a warning.
  void dismiss(Contest &C, uint32_t Trial, const Drop &Why) const;
  void log(llvm::StringRef Verb, const llvm::Twine &Details) const;
  /// Tells of what has changed since the last call for this shape.
  void follow(const Tuner &Policy, size_t Shape);
  /// Not only at an exit, which may never come.
  void saveSoon(const Tuner &Policy);
  void save(const Tuner &Policy);

private:
  struct Told {
    uint32_t Best = 0, Heats = 0;
    bool Decided = false, Benched = false;
  };
  Services &Support;
  const KernelInfo &Kernel;
  std::shared_ptr<ProfileStore> Store;
  const bool Writes;
  std::map<size_t, Told> Shapes;
};

} // namespace jitspec

#endif
