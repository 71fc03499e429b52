#include "ProfileStore.h"
#include "Services.h"

using namespace llvm;

namespace jitspec {

ProfileStore::ProfileStore(Services &Support, const KeyInputs &Generic,
                           const std::string &Device)
    : Support(Support),
      Saved{Generic.Request.Kernel, Generic.key(), Device, Generic.Request.GPU},
      Key(Saved.key()) {
  if (std::optional<Profile> Stored = Support.Profiles.take(Key))
    Saved = std::move(*Stored);
}

void ProfileStore::save(const Profile &Now) {
  Trace::Span Saving(Support.Timeline, "save profile", Now.Kernel);
  Error E = Support.Store.updateProfile(
      Key, [&](const std::optional<std::string> &Text) {
        return writeProfile(
            mergeProfiles(parseProfile(Text).value_or(Saved), Saved, Now));
      });
  if (E)
    Support.Messages.info("cannot save a profile: " + toString(std::move(E)));
  Saved = Now;
}

void ProfileStore::saveLater(Profile Now) {
  Support.Chores.post(
      [Self = shared_from_this(), Now = std::move(Now)] { Self->save(Now); });
}

std::vector<Profile> ProfileStore::relatives() const {
  constexpr size_t Most = 4;
  std::vector<Profile> Found;
  for (const CacheFolder &Folder : Support.Store.folders())
    for (const RecordName &Name :
         Folder.names(RecordKind::Profile,
                      StringRef(Key).take_front(Profile::KeyPrefixSize)))
      if (Name.Key != Key && Found.size() < Most)
        if (std::optional<Profile> P =
                parseProfile(Support.Store.readProfile(Name.Key)))
          Found.push_back(std::move(*P));
  return Found;
}

} // namespace jitspec
