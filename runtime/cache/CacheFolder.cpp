#include "CacheFolder.h"
#include "Entry.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <ctime>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
using sys::fs::file_type;

namespace jitspec {

static StringRef suffix(RecordKind Kind) {
  return Kind == RecordKind::Entry ? ".entry" : ".profile";
}

static std::string subfolder(const RecordName &Name) {
  return Name.Kind == RecordKind::Entry ? Name.Key.substr(0, 2) : "profiles";
}

std::string CacheFolder::path(const RecordName &Name) const {
  return (Root + "/" + subfolder(Name) + "/" + Name.Key + suffix(Name.Kind))
      .str();
}

bool CacheFolder::trusts(const struct stat &Status) const {
  if (Shared)
    return true;
  // To name a read-only folder is to trust its owner.
  bool KnownOwner = !Writable || !Status.st_uid || Status.st_uid == geteuid();
  return KnownOwner && !(Status.st_mode & (S_IWGRP | S_IWOTH));
}

static Error untrusted(StringRef Path) {
  return makeError("not using '" + Path +
                   "', since others can write to it; make it private, or set "
                   "JITSPEC_CACHE_SHARED=1 if you trust them");
}

Expected<bool> CacheFolder::check() const {
  struct stat Status;
  if (stat(Root.c_str(), &Status)) {
    if (errno == ENOENT)
      return false;
    return fileError("use the cache folder", Root);
  }
  if (!S_ISDIR(Status.st_mode))
    return makeError("cannot use the cache folder '" + Root +
                     "': Not a directory");
  if (!trusts(Status))
    return untrusted(Root);
  return true;
}

void CacheFolder::refresh(const RecordName &Name) const {
  // Opening a folder asks the server whether it has changed.
  for (const std::string &Path : {Root, Root + "/" + subfolder(Name)})
    if (int FD = ::open(Path.c_str(), O_DIRECTORY | O_CLOEXEC); FD >= 0)
      close(FD);
}

Expected<InputFile> CacheFolder::open(const RecordName &Name) const {
  Expected<InputFile> File = InputFile::open(path(Name));
  if (File && !trusts(File->status()))
    return untrusted(path(Name));
  return File;
}

Expected<CacheFolder::Subfolder> CacheFolder::prepare(StringRef Name) const {
  if (Root.empty())
    return makeError("there is no cache folder, since none of "
                     "JITSPEC_CACHE_DIR, XDG_CACHE_HOME and HOME is set");
  Expected<bool> Exists = check();
  if (Exists && !*Exists) {
    if (std::error_code Code = sys::fs::create_directories(
            Root, /*IgnoreExisting=*/true, sys::fs::owner_all))
      return makeError("cannot create the cache folder '" + Root +
                       "': " + Code.message());
    Exists = check();
  }
  if (!Exists)
    return Exists.takeError();

  struct stat Status;
  if (stat(Root.c_str(), &Status))
    return fileError("use the cache folder", Root);
  mode_t Mode = Status.st_mode & (0777 | S_ISGID);
  std::string Path = (Root + "/" + Name).str();
  if (lstat(Path.c_str(), &Status)) {
    if (!mkdir(Path.c_str(), Mode))
      chmod(Path.c_str(), Mode); // Whatever the umask.
    else if (errno != EEXIST)
      return fileError("write to the cache folder", Root);
  } else if (!S_ISDIR(Status.st_mode)) {
    return makeError("'" + Path + "' is in the way of the cache");
  }
  return Subfolder{std::move(Path), Mode & 0666};
}

Error CacheFolder::checkWritable() const {
  Expected<Subfolder> Drafts = prepare("drafts");
  if (!Drafts)
    return Drafts.takeError();
  if (access(Drafts->Path.c_str(), W_OK))
    return fileError("write to the cache folder", Root);
  return Error::success();
}

Error CacheFolder::write(const RecordName &Name, StringRef Bytes) const {
  if (!isKey(Name.Key))
    return makeError("'" + Name.Key + "' is not a cache key");
  if (Bytes.size() > MaxEntrySize)
    return makeError("not caching " + Twine(Bytes.size()) +
                     " bytes, above the limit of " + Twine(MaxEntrySize));
  if (Error E = prepare(subfolder(Name)).takeError())
    return E;
  Expected<Subfolder> Drafts = prepare("drafts");
  if (!Drafts)
    return Drafts.takeError();
  Expected<AtomicFile> File = AtomicFile::create(
      path(Name), Drafts->Path + "/" + Name.Key, Drafts->FileMode);
  if (!File)
    return File.takeError();
  fchmod(File->descriptor(), Drafts->FileMode);
  if (Error E = File->append(Bytes))
    return E;
  return File->commit();
}

static void forEachChild(const std::string &Folder, file_type Wanted,
                         bool FollowLinks,
                         function_ref<void(StringRef Name)> Visit) {
  std::error_code Code;
  for (sys::fs::directory_iterator It(Folder, Code, FollowLinks), End;
       It != End && !Code; It.increment(Code))
    if (It->type() == Wanted)
      Visit(sys::path::filename(It->path()));
}

std::vector<RecordName> CacheFolder::names(RecordKind Kind,
                                           StringRef Prefix) const {
  std::vector<RecordName> Names;
  forEachChild(Root, file_type::directory_file, !Writable, [&](StringRef Sub) {
    if (Kind == RecordKind::Profile
            ? Sub != "profiles"
            : Sub.size() != 2 || !Sub.starts_with(Prefix.take_front(2)))
      return;
    forEachChild((Root + "/" + Sub).str(), file_type::regular_file, !Writable,
                 [&](StringRef Key) {
                   if (Key.consume_back(suffix(Kind)) && isKey(Key) &&
                       Key.starts_with(Prefix) &&
                       (Kind == RecordKind::Profile || Key.starts_with(Sub)))
                     Names.push_back({Kind, Key.str()});
                 });
  });
  return Names;
}

std::vector<RecordName> CacheFolder::names() const {
  std::vector<RecordName> Names = names(RecordKind::Entry);
  append_range(Names, names(RecordKind::Profile));
  return Names;
}

std::vector<RecordFile> CacheFolder::files() const {
  std::vector<RecordFile> Files;
  for (RecordName &Name : names()) {
    struct stat Status;
    if (!stat(path(Name).c_str(), &Status))
      Files.push_back(
          {std::move(Name), uint64_t(Status.st_size),
           Status.st_mtim.tv_sec * 1'000'000'000 + Status.st_mtim.tv_nsec});
  }
  return Files;
}

void CacheFolder::removeLeftovers() const {
  // Long enough for any writer, and for clocks that disagree.
  constexpr time_t Age = 3600;
  forEachChild(Root, file_type::directory_file, false, [&](StringRef Sub) {
    if (Sub != "drafts" && Sub != "locks")
      return;
    std::string Folder = (Root + "/" + Sub).str();
    forEachChild(Folder, file_type::regular_file, false, [&](StringRef Name) {
      auto [Key, Tag] = Name.split('.');
      std::string Path = (Folder + "/" + Name).str();
      struct stat Status;
      if (isKey(Key) && !Tag.empty() && all_of(Tag, isHexDigit) &&
          !lstat(Path.c_str(), &Status) &&
          Status.st_mtime + Age < time(nullptr))
        unlink(Path.c_str());
    });
  });
}

} // namespace jitspec
