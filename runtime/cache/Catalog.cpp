#include "Catalog.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"
#include <atomic>
#include <set>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace jitspec {

void writeJson(json::OStream &Out, const ListedEntry &Listed) {
  const EntrySummary &E = Listed.Summary;
  Out.object([&] {
    Out.attribute("key", StringRef(E.Key));
    Out.attribute("name", StringRef(E.Name));
    Out.attribute("from", encode(E.From));
    Out.attribute("arch", E.GPU.str());
    Out.attribute("kind", encode(E.Kind));
    Out.attribute("facts", StringRef(E.FactsText));
    Out.attribute("recipe", StringRef(E.Recipe));
    Out.attribute("compile_us", E.CompileMicroseconds);
    Out.attribute("size", Listed.Size);
    Out.attribute("last_used", Listed.LastUsed);
    Out.attribute("read_only", !Listed.Folder->writable());
  });
}

json::Value describeAsJson(const Entry &E) {
  json::Value Result = encode(E.Summary), Details = encode(E.Details);
  for (auto &[Name, Member] : *Details.getAsObject())
    Result.getAsObject()->try_emplace(Name, std::move(Member));
  return Result;
}

Error checkFolders(const Cache &Store) {
  for (const CacheFolder &Folder : Store.folders())
    if (Error E = Folder.check().takeError())
      return E;
  return Error::success();
}

/// \p Scratch stands in for the file, of which only the start is read at first.
static Expected<EntrySummary> readSummary(const InputFile &File,
                                          std::string &Scratch) {
  if (File.size() > MaxEntrySize)
    return makeError("too large");
  if (Scratch.size() < File.size())
    Scratch.resize(File.size());
  for (uint64_t Amount = 1024;; Amount *= 16) {
    Expected<std::string> Start = File.read(0, Amount);
    if (!Start)
      return Start.takeError();
    copy(*Start, Scratch.begin());
    Expected<EntrySummary> Summary =
        decodeEntrySummary(StringRef(Scratch).take_front(File.size()));
    if (Summary || Amount >= File.size())
      return Summary;
    consumeError(Summary.takeError());
  }
}

/// Fills in an entry of which the key and folder are known, or takes its
/// folder.
static void readListing(ListedEntry &Listed, std::string &Scratch) {
  const CacheFolder *Folder = std::exchange(Listed.Folder, nullptr);
  std::optional<InputFile> File =
      expectedToOptional(Folder->open({RecordKind::Entry, Listed.Summary.Key}));
  if (!File)
    return;
  auto Summary = expectedToOptional(readSummary(*File, Scratch));
  if (Summary && Summary->Key == Listed.Summary.Key)
    Listed = {std::move(*Summary), Folder, File->size(),
              File->status().st_mtime};
}

std::vector<ListedEntry> listEntries(const Cache &Store) {
  std::vector<std::pair<std::string, const CacheFolder *>> Names;
  for (const CacheFolder &Folder : Store.folders())
    if (Store.isUsable(Folder))
      for (RecordName &Name : Folder.names(RecordKind::Entry))
        Names.emplace_back(std::move(Name.Key), &Folder);
  sort(Names);
  std::vector<ListedEntry> Entries;
  Entries.reserve(Names.size());
  for (auto &[Key, Folder] : Names)
    Entries.push_back({{std::move(Key)}, Folder});

  // On NFS each file is a round trip, so threads help beyond the processors.
  constexpr size_t MaxHelpers = 7, EntriesPerHelper = 1000;
  std::atomic<size_t> Next = 0;
  auto Work = [&] {
    std::string Scratch;
    for (size_t I = Next++; I < Entries.size(); I = Next++)
      readListing(Entries[I], Scratch);
  };
  std::vector<std::jthread> Helpers(
      std::min(MaxHelpers, Entries.size() / EntriesPerHelper));
  for (std::jthread &Helper : Helpers)
    Helper = std::jthread(Work);
  Work();
  Helpers.clear();

  erase_if(Entries, [](const ListedEntry &Listed) { return !Listed.Folder; });
  Entries.erase(unique(Entries,
                       [](const ListedEntry &A, const ListedEntry &B) {
                         return A.Summary.Key == B.Summary.Key;
                       }),
                Entries.end());
  return Entries;
}

Error checkKeySyntax(StringRef Prefix) {
  if (!Prefix.empty() && Prefix.size() <= 32 && all_of(Prefix, isHexDigit))
    return Error::success();
  return createStringError(std::make_error_code(std::errc::invalid_argument),
                           "'" + Prefix +
                               "' is not a key, which is up to 32 hex digits");
}

Expected<std::optional<std::string>> completeKey(const Cache &Store,
                                                 StringRef Prefix) {
  if (Error E = checkKeySyntax(Prefix))
    return E;
  std::string Lower = Prefix.lower();
  std::set<std::string> Keys;
  for (const CacheFolder &Folder : Store.folders()) {
    if (!Store.isUsable(Folder))
      continue;
    if (!isKey(Lower)) {
      for (RecordName &Name : Folder.names(RecordKind::Entry, Lower))
        Keys.insert(std::move(Name.Key));
    } else if (!access(Folder.path({RecordKind::Entry, Lower}).c_str(), F_OK)) {
      return Lower;
    }
  }
  if (Keys.size() > 1)
    return makeError(Twine(Keys.size()) + " keys start with '" + Prefix +
                     "', such as " + *Keys.begin() + " and " + *Keys.rbegin());
  if (Keys.empty())
    return std::nullopt;
  return *Keys.begin();
}

Expected<Entry> lookUpEntry(const Cache &Store, StringRef Prefix,
                            bool CountsAsUse) {
  Expected<std::optional<std::string>> Key = completeKey(Store, Prefix);
  if (!Key)
    return Key.takeError();
  auto Absent = std::make_error_code(std::errc::no_such_file_or_directory);
  if (!*Key)
    return createStringError(Absent, "no entry has the key '" + Prefix + "'");
  if (std::optional<Entry> Found = Store.findEntry(**Key, CountsAsUse))
    return std::move(*Found);
  return createStringError(Absent, "the entry " + **Key +
                                       " is unusable; `jitspec cache verify` "
                                       "says why");
}

FolderStatistics statistics(const CacheFolder &Folder) {
  FolderStatistics Result;
  for (const RecordFile &File : Folder.files()) {
    ++(File.Kind == RecordKind::Entry ? Result.Entries : Result.Profiles);
    Result.Bytes += File.Size;
  }
  return Result;
}

} // namespace jitspec
