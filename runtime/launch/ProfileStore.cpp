#include "ProfileStore.h"
#include "Services.h"

using namespace llvm;

namespace jitspec {

/// A profile that cannot be read is begun again.
static std::optional<Profile> parse(const std::optional<std::string> &Text) {
  return Text ? expectedToOptional(readProfile(*Text)) : std::nullopt;
}

ProfileStore::ProfileStore(Profile Blank)
    : Saved(parse(services().Store.readProfile(Blank.key())).value_or(Blank)) {}

void ProfileStore::save(const Profile &Now) {
  Services &S = services();
  Trace::Span Saving(S.Timeline, "save profile", Now.Kernel);
  Error E = S.Store.updateProfile(
      Now.key(), [&](const std::optional<std::string> &Text) {
        return writeProfile(
            mergeProfiles(parse(Text).value_or(Saved), Saved, Now));
      });
  if (E)
    S.Messages.info("cannot save a profile: " + toString(std::move(E)));
  Saved = Now;
}

} // namespace jitspec
