#include "ProfileReader.h"
#include "Bundle.h"
#include "Errors.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace jitspec {

std::vector<Profile> profilesIn(const Cache &Store,
                                const Cache::WarningHandler &Unreadable) {
  std::vector<Profile> Profiles;
  for (const std::string &Text : Store.readAllProfiles()) {
    Expected<Profile> P = readProfile(Text);
    if (P)
      Profiles.push_back(std::move(*P));
    else if (std::string Why = toString(P.takeError()); Unreadable)
      Unreadable(Why);
  }
  return Profiles;
}

Error readProfiles(const std::string &Path, std::vector<Profile> &Profiles) {
  auto Add = [&](const RecordName &Name, StringRef Bytes) -> Error {
    if (Name.Kind != RecordKind::Profile)
      return Error::success();
    Expected<StoredProfile> Stored = decodeStoredProfile(Bytes);
    if (!Stored)
      return Stored.takeError();
    return readProfile(Stored->Text).moveInto(Profiles.emplace_back());
  };
  if (sys::fs::is_directory(Path)) {
    // A profile holds no code, so it matters little who wrote it.
    Settings Config{.CacheDir = Path, .SharedCache = true};
    append_range(Profiles,
                 profilesIn(Cache(Config, [](const std::string &) {})));
    return Error::success();
  }
  Expected<InputFile> File = InputFile::open(Path);
  if (!File)
    return File.takeError();
  auto Read = [&](uint64_t Offset, uint64_t Size) {
    return File->read(Offset, Size);
  };
  StringRef Magic = StoredProfileFormat.Magic;
  if (expectedToOptional(Read(0, Magic.size())) != Magic)
    return withContext(Path, walkBundle(Read, Add));
  Expected<std::string> Bytes = File->readAll(MaxEntrySize);
  if (!Bytes)
    return Bytes.takeError();
  return withContext(Path, Add({RecordKind::Profile}, *Bytes));
}

} // namespace jitspec
