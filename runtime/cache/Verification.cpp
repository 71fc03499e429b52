#include "Verification.h"
#include "Errors.h"
#include <unistd.h>

using namespace llvm;

namespace jitspec {

Expected<RecordName> identifyRecord(StringRef Bytes) {
  if (Bytes.starts_with(StoredProfileFormat.Magic)) {
    Expected<StoredProfile> Profile = decodeStoredProfile(Bytes);
    if (!Profile)
      return Profile.takeError();
    return RecordName{RecordKind::Profile, Profile->Key};
  }
  Expected<Entry> Decoded = decodeEntry(Bytes);
  if (!Decoded)
    return Decoded.takeError();
  return RecordName{RecordKind::Entry, Decoded->Summary.Key};
}

Error verifyRecord(const RecordName &Name, StringRef Bytes) {
  Expected<RecordName> Own = identifyRecord(Bytes);
  if (!Own)
    return Own.takeError();
  if (Own->Kind != Name.Kind)
    return makeError("it is another kind of record");
  return Own->Key == Name.Key ? Error::success()
                              : makeError("it holds the key " + Own->Key);
}

static Error verifyFile(const CacheFolder &Folder, const RecordName &Name) {
  Expected<InputFile> File = Folder.open(Name);
  if (!File)
    return File.takeError();
  Expected<std::string> Bytes = File->readAll(MaxEntrySize);
  if (!Bytes)
    return Bytes.takeError();
  return verifyRecord(Name, *Bytes);
}

Verification verifyCache(const Cache &Store, bool Repair) {
  Verification Result;
  for (const CacheFolder &Folder : Store.folders()) {
    if (!Store.isUsable(Folder))
      continue;
    for (const RecordName &Name : Folder.names()) {
      ++Result.Checked;
      Error E = verifyFile(Folder, Name);
      if (!E)
        continue;
      Damage Found{Folder.path(Name), toString(std::move(E))};
      if (access(Found.Path.c_str(), F_OK) && errno == ENOENT)
        continue; // It was pruned meanwhile.
      Found.Removed =
          Repair && Folder.writable() && !unlink(Found.Path.c_str());
      Result.Damaged.push_back(std::move(Found));
    }
  }
  sort(Result.Damaged,
       [](const Damage &A, const Damage &B) { return A.Path < B.Path; });
  return Result;
}

} // namespace jitspec
