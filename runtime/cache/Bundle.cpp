#include "Bundle.h"
#include "Errors.h"
#include "Eviction.h"
#include "Verification.h"
#include "llvm/Support/Endian.h"
#include <set>

using namespace llvm;

namespace jitspec {

constexpr size_t LengthSize = sizeof(uint64_t);

/// Chains the headers of the records, which hold their sizes and checksums.
static std::string chain(const std::string &Digest, StringRef Record) {
  return contentHash(Digest + Record.take_front(SealedHeaderSize).str());
}

static Error appendFrame(AtomicFile &File, StringRef Bytes) {
  std::string Length(LengthSize, '\0');
  support::endian::write64le(Length.data(), Bytes.size());
  if (Error E = File.append(Length))
    return E;
  return File.append(Bytes);
}

static std::optional<std::string> soundRecord(const Cache &Store,
                                              const RecordName &Name) {
  std::optional<std::string> Found;
  Store.search(Name, /*CountsAsUse=*/false, [&](StringRef Bytes) {
    if (!errorToBool(verifyRecord(Name, Bytes)))
      Found = Bytes;
    return Found.has_value();
  });
  return Found;
}

Expected<BundleCounts> exportBundle(const Cache &Store,
                                    ArrayRef<std::string> Keys,
                                    bool WithProfiles,
                                    const std::string &Path) {
  std::set<std::pair<RecordKind, std::string>> Names;
  for (const std::string &Key : Keys)
    Names.emplace(RecordKind::Entry, Key);
  for (const CacheFolder &Folder : Store.folders())
    if (WithProfiles && Store.isUsable(Folder))
      for (const RecordName &Name : Folder.names(RecordKind::Profile))
        Names.emplace(Name.Kind, Name.Key);

  Expected<AtomicFile> File = AtomicFile::create(Path);
  if (!File)
    return File.takeError();
  if (Error E = File->append(seal(BundleOpeningFormat, "", "")))
    return E;
  BundleCounts Counts;
  std::string Digest;
  for (const auto &[Kind, Key] : Names) {
    std::optional<std::string> Bytes = soundRecord(Store, {Kind, Key});
    if (!Bytes) {
      ++Counts.Skipped;
      continue;
    }
    if (Error E = appendFrame(*File, *Bytes))
      return E;
    Digest = chain(Digest, *Bytes);
    ++(Kind == RecordKind::Entry ? Counts.Entries : Counts.Profiles);
  }
  if (Error E = appendFrame(*File, seal(BundleClosingFormat, Digest, "")))
    return E;
  if (Error E = File->commit())
    return E;
  return Counts;
}

static Error damaged(const Twine &Why) {
  return makeError("damaged jitspec bundle: " + Why);
}

static Expected<std::string> readFrame(BundleReader Read, uint64_t &Offset) {
  Expected<std::string> Length = Read(Offset, LengthSize);
  if (!Length)
    return Length;
  if (Length->size() != LengthSize)
    return damaged("truncated");
  uint64_t Size = support::endian::read64le(Length->data());
  if (Size > MaxEntrySize)
    return damaged("a record is above the limit of " + Twine(MaxEntrySize) +
                   " bytes");
  Expected<std::string> Bytes = Read(Offset + LengthSize, Size);
  if (Bytes && Bytes->size() != Size)
    return damaged("truncated");
  Offset += LengthSize + Size;
  return Bytes;
}

Error walkBundle(BundleReader Read, RecordVisitor Visit) {
  Expected<std::string> Opening = Read(0, SealedHeaderSize);
  if (!Opening)
    return Opening.takeError();
  if (Error E = unseal(BundleOpeningFormat, *Opening).takeError())
    return E;

  std::string Digest;
  uint64_t Offset = SealedHeaderSize;
  for (uint64_t Count = 0; Count <= MaxRecords; ++Count) {
    Expected<std::string> Bytes = readFrame(Read, Offset);
    if (!Bytes)
      return Bytes.takeError();
    if (StringRef(*Bytes).starts_with(BundleClosingFormat.Magic)) {
      if (*Bytes != seal(BundleClosingFormat, Digest, ""))
        return damaged("its records are not those that were exported");
      Expected<std::string> Rest = Read(Offset, 1);
      if (!Rest)
        return Rest.takeError();
      return Rest->empty() ? Error::success() : damaged("bytes follow its end");
    }
    Expected<RecordName> Name = identifyRecord(*Bytes);
    if (!Name)
      return damaged("record " + Twine(Count + 1) + ": " +
                     toString(Name.takeError()));
    if (Error E = Visit(*Name, *Bytes))
      return E;
    Digest = chain(Digest, *Bytes);
  }
  return makeError("the bundle is above the limit of " + Twine(MaxRecords) +
                   " records");
}

Expected<BundleCounts> importBundle(const Cache &Store,
                                    const std::string &Path) {
  Expected<InputFile> File = InputFile::open(Path);
  if (!File)
    return File.takeError();
  auto Read = [&](uint64_t Offset, uint64_t Size) {
    return File->read(Offset, Size);
  };
  uint64_t Total = 0;
  if (Error E = walkBundle(Read, [&](const RecordName &, StringRef Bytes) {
        Total += Bytes.size();
        return Error::success();
      }))
    return withContext(Path, std::move(E));
  if (Store.sizeLimit() && Total > Store.sizeLimit())
    return makeError(Path + ": its " + Twine(Total) +
                     " bytes do not fit in the cache; raise "
                     "JITSPEC_CACHE_SIZE");

  BundleCounts Counts;
  uint64_t Added = 0;
  Error E = walkBundle(Read, [&](const RecordName &Name, StringRef Bytes) {
    if (soundRecord(Store, Name)) {
      ++Counts.Skipped;
      return Error(Error::success());
    }
    ++(Name.Kind == RecordKind::Entry ? Counts.Entries : Counts.Profiles);
    Added += Bytes.size();
    return Store.writableFolder().write(Name, Bytes);
  });
  if (Added)
    accountFor(Store.writableFolder(), Added, Store.sizeLimit());
  if (E)
    return E;
  return Counts;
}

} // namespace jitspec
