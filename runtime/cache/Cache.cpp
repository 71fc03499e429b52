#include "Cache.h"
#include "Eviction.h"
#include "Lease.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <set>

using namespace llvm;
using namespace std::chrono_literals;

namespace jitspec {

/// On NFS a touch is a round trip, so recent uses are not recorded again.
constexpr time_t TouchInterval = 60;

static std::string defaultRoot() {
  // The XDG specification says to ignore a relative path.
  if (const char *Base = getenv("XDG_CACHE_HOME"); Base && *Base == '/')
    return std::string(Base) + "/jitspec";
  if (const char *Home = getenv("HOME"); Home && *Home)
    return std::string(Home) + "/.cache/jitspec";
  return "";
}

/// The program may change its directory later.
static std::string absolutePath(StringRef Root) {
  SmallString<256> Path(Root.size() > 1 ? Root.rtrim('/') : Root);
  if (Root.empty() || sys::fs::make_absolute(Path))
    return Root.str();
  return std::string(Path);
}

Cache::Cache(const Settings &Config, WarningHandler Warn)
    : SizeLimit(Config.CacheSize.Bytes), Warn(std::move(Warn)) {
  for (StringRef Root : split(Config.ReadOnlyCaches, ':'))
    if (!Root.empty())
      Folders.emplace_back(absolutePath(Root), /*Writable=*/false,
                           Config.SharedCache);
  Folders.emplace_back(
      absolutePath(Config.CacheDir.empty() ? defaultRoot() : Config.CacheDir),
      /*Writable=*/true, Config.SharedCache);
}

bool Cache::isUsable(const CacheFolder &Folder) const {
  Expected<bool> Exists = Folder.check();
  if (Exists)
    return *Exists;
  Warn(toString(Exists.takeError()));
  return false;
}

bool Cache::search(const RecordName &Name, bool CountsAsUse,
                   function_ref<bool(StringRef)> Accept) const {
  if (!isKey(Name.Key))
    return false;
  auto Try = [&](const CacheFolder &Folder) {
    if (!isUsable(Folder))
      return false;
    std::optional<InputFile> File = expectedToOptional(Folder.open(Name));
    if (!File)
      return false;
    std::optional<std::string> Bytes =
        expectedToOptional(File->readAll(MaxEntrySize));
    if (!Bytes || !Accept(*Bytes))
      return false;
    if (CountsAsUse && Folder.writable() &&
        File->status().st_mtime + TouchInterval < time(nullptr))
      File->touch();
    return true;
  };
  // Profiles change, so one's own is newer than any that was shipped.
  if (Name.Kind == RecordKind::Profile)
    return Try(writableFolder()) || any_of(folders().drop_back(), Try);
  return any_of(Folders, Try);
}

std::optional<CompiledCode> Cache::find(StringRef Key) const {
  std::optional<CompiledCode> Code;
  search({RecordKind::Entry, Key.str()}, /*CountsAsUse=*/true,
         [&](StringRef Bytes) {
           Code = expectedToOptional(decodeEntryCode(Bytes, Key));
           return Code.has_value();
         });
  return Code;
}

bool Cache::contains(StringRef Key) const {
  return search({RecordKind::Entry, Key.str()}, /*CountsAsUse=*/false,
                [&](StringRef Bytes) {
                  return !errorToBool(decodeEntryCode(Bytes, Key).takeError());
                });
}

std::optional<Entry> Cache::findEntry(StringRef Key, bool CountsAsUse) const {
  std::optional<Entry> Found;
  if (!search({RecordKind::Entry, Key.str()}, CountsAsUse,
              [&](StringRef Bytes) {
                Found = expectedToOptional(decodeEntry(Bytes));
                return Found && Found->Summary.Key == Key;
              }))
    return std::nullopt;
  return Found;
}

Error Cache::store(const Entry &E) const {
  return storeRecord({RecordKind::Entry, E.Summary.Key}, encodeEntry(E));
}

Error Cache::storeRecord(const RecordName &Name, StringRef Bytes) const {
  if (Error E = writableFolder().write(Name, Bytes))
    return E;
  accountFor(writableFolder(), Bytes.size(), SizeLimit);
  return Error::success();
}

static RecordName profileName(StringRef Key) {
  return {RecordKind::Profile, isKey(Key) ? Key.str() : contentHash(Key)};
}

std::optional<std::string> Cache::readProfile(StringRef Key) const {
  RecordName Name = profileName(Key);
  std::optional<std::string> Text;
  search(Name, /*CountsAsUse=*/true, [&](StringRef Bytes) {
    auto Profile = expectedToOptional(decodeStoredProfile(Bytes));
    if (Profile && Profile->Key == Name.Key)
      Text = std::move(Profile->Text);
    return Text.has_value();
  });
  return Text;
}

std::vector<std::string> Cache::readAllProfiles() const {
  std::set<std::string> Keys;
  for (const CacheFolder &Folder : Folders)
    if (isUsable(Folder))
      for (RecordName &Name : Folder.names(RecordKind::Profile))
        Keys.insert(std::move(Name.Key));
  std::vector<std::string> Texts;
  for (const std::string &Key : Keys)
    if (std::optional<std::string> Text = readProfile(Key))
      Texts.push_back(std::move(*Text));
  return Texts;
}

Error Cache::updateProfile(
    StringRef Key,
    function_ref<std::string(std::optional<std::string>)> Merge) const {
  // This runs in the user's process, so it neither waits long nor prunes. If
  // the lease is not to be had, one of two updates may be lost.
  RecordName Name = profileName(Key);
  Lease Turn(writableFolder(), "profile " + Name.Key, 500ms);
  Turn.acquireBy(Lease::Clock::now() + 2s);
  writableFolder().refresh(Name);
  return writableFolder().write(
      Name, encodeStoredProfile({Name.Key, Merge(readProfile(Key))}));
}

} // namespace jitspec
