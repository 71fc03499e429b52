#include "ReadAhead.h"
#include "Clerk.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace jitspec {

static constexpr size_t FewestKernels = 16, MostProfiles = 512;
/// Other processes may have learned more by then.
static constexpr auto Freshness = 30s;

std::optional<Profile> parseProfile(const std::optional<std::string> &Text) {
  return Text ? expectedToOptional(readProfile(*Text)) : std::nullopt;
}

void ReadAhead::start(std::vector<std::string> Kernels) {
  if (Kernels.size() >= FewestKernels)
    startQuietThread([this, Kernels = std::move(Kernels)] { read(Kernels); });
}

void ReadAhead::read(ArrayRef<std::string> Kernels) {
  StringMap<SmallVector<std::string, 1>> ByPrefix;
  for (const CacheFolder &Folder : Store.folders())
    for (RecordName &Name : Folder.names(RecordKind::Profile))
      ByPrefix[Name.Key.substr(0, Profile::KeyPrefixSize)].push_back(Name.Key);

  StringSet<> Sought;
  StringMap<std::optional<Profile>> Found;
  std::vector<std::string> Keys;
  for (const std::string &Kernel : Kernels) {
    std::string Prefix = Profile::keyPrefix(Kernel);
    Sought.insert(Prefix);
    for (std::string &Key : ByPrefix.lookup(Prefix))
      if (Found.try_emplace(Key).second && Keys.size() < MostProfiles)
        Keys.push_back(std::move(Key));
  }
  std::unique_lock Lock(Mutex);
  Prefixes = std::move(Sought);
  Listed = std::move(Found);
  Expires = Clock::now() + Freshness;

  for (const std::string &Key : Keys) {
    if (Taken.contains(Key))
      continue;
    Lock.unlock();
    std::optional<Profile> Stored = parseProfile(Store.readProfile(Key));
    Lock.lock();
    Listed[Key] = std::move(Stored);
  }
}

std::optional<Profile> ReadAhead::take(const std::string &Key) {
  {
    std::lock_guard Lock(Mutex);
    if (Taken.insert(Key).second && Clock::now() < Expires &&
        Prefixes.contains(Key.substr(0, Profile::KeyPrefixSize))) {
      auto Found = Listed.find(Key);
      if (Found == Listed.end())
        return std::nullopt;
      if (Found->second)
        return std::move(Found->second);
    }
  }
  return parseProfile(Store.readProfile(Key));
}

} // namespace jitspec
