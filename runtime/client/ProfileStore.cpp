#include "ProfileStore.h"
#include "Services.h"

using namespace llvm;

namespace jitspec {

/// A profile that cannot be read is begun again.
static std::optional<Profile> parse(const std::optional<std::string> &Text) {
  return Text ? expectedToOptional(readProfile(*Text)) : std::nullopt;
}

ProfileStore::ProfileStore(Services &Support, const BitcodeImage &Image,
                           const CompileRequest &Generic,
                           const std::string &Device)
    : Support(Support),
      Saved{Generic.Kernel, cantFail(KeyInputs::of(Image, Generic)).key(),
            Device, Generic.GPU} {
  if (std::optional<Profile> Stored =
          parse(Support.Store.readProfile(Saved.key())))
    Saved = std::move(*Stored);
}

void ProfileStore::save(const Profile &Now) {
  Trace::Span Saving(Support.Timeline, "save profile", Now.Kernel);
  Error E = Support.Store.updateProfile(
      Now.key(), [&](const std::optional<std::string> &Text) {
        return writeProfile(
            mergeProfiles(parse(Text).value_or(Saved), Saved, Now));
      });
  if (E)
    Support.Messages.info("cannot save a profile: " + toString(std::move(E)));
  Saved = Now;
}

} // namespace jitspec
