#include "IncludedHeaders.h"
#include "Request.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <sys/stat.h>

using namespace llvm;

namespace jitspec {

bool IncludedHeaders::lookAt(StringRef Path) {
  auto [Entry, IsNew] = LookedAt.try_emplace(Path);
  if (IsNew)
    Entry->second = sys::fs::is_regular_file(Path);
  return Entry->second;
}

/// Noted as spelled, since a link in the path may be changed too.
void IncludedHeaders::noteHeader(StringRef Path) {
  if (!lookAt(Path) || !Noted.insert(Path).second)
    return;
  auto Text = MemoryBuffer::getFile(Path);
  SmallString<128> Real;
  if (!Text || sys::fs::real_path(Path, Real))
    return;
  Files.push_back({Path.str(), contentHash((*Text)->getBuffer())});
  if (Searched.insert(Real).second)
    noteIncludes((*Text)->getBuffer(), sys::path::parent_path(Path));
}

void IncludedHeaders::noteIncludes(StringRef Text, StringRef Folder) {
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.ltrim();
    if (!Line.consume_front("#"))
      continue;
    Line = Line.ltrim();
    if (Line.starts_with("include"))
      noteQuotedName(Line, Folder, /*IsInclude=*/true);
    else if (Line.starts_with("define")) // It may hold the name of a header.
      noteQuotedName(Line, Folder, /*IsInclude=*/false);
    else if (Line.starts_with("if") || Line.starts_with("elif"))
      for (StringRef Test : drop_begin(split(Line, "__has_include")))
        noteQuotedName(Test, Folder, /*IsInclude=*/true);
  }
}

/// For the name in quotes or brackets in \p Line.
void IncludedHeaders::noteQuotedName(StringRef Line, StringRef Folder,
                                     bool IsInclude) {
  SmallVector<StringRef> Folders{"", Folder};
  append_range(Folders, SearchPath);
  auto Quotes = [](char C) { return C == '"' || C == '<' || C == '>'; };
  StringRef Name = Line.drop_until(Quotes).substr(1).take_until(Quotes);
  if (Name.empty())
    return;
  std::vector<std::string> Vacant;
  bool Found = false;
  for (StringRef In : Folders) {
    SmallString<128> Path(In);
    sys::path::append(Path, Name);
    if (!sys::path::is_absolute(Path))
      continue;
    if (!lookAt(Path)) {
      Vacant.emplace_back(Path);
      continue;
    }
    Found = true;
    if (TakesCandidates)
      noteHeader(Path);
  }
  // Most of the text that macros quote is no file's name.
  if (IsInclude || Found)
    for (const std::string &Path : Vacant)
      if (Noted.insert(Path).second)
        Files.push_back({Path, IncludedFile::Missing.str()});
}

void IncludedHeaders::noteSource(StringRef Source,
                                 ArrayRef<std::string> Options) {
  for (StringRef Option : Options)
    if (Option.consume_front("-I"))
      SearchPath.emplace_back(Option);
  for (StringRef Option : Options)
    if (Option.consume_front("-include"))
      noteHeader(Option);
    else if (Option.starts_with("-D"))
      noteQuotedName(Option, "", /*IsInclude=*/false);
  noteIncludes(Source, "");
}

void IncludedHeaders::noteRead(StringRef Source, ArrayRef<std::string> Options,
                               ArrayRef<StringRef> Headers) {
  noteSource(Source, Options);
  for (StringRef Path : Headers)
    noteHeader(Path);
}

void IncludedHeaders::noteCandidates(StringRef Source,
                                     ArrayRef<std::string> Options) {
  TakesCandidates = true;
  noteSource(Source, Options);
}

bool IncludedHeaders::changedMeanwhile() const {
  return any_of(LookedAt, [&](const StringMapEntry<bool> &Entry) {
    struct stat Status;
    bool IsFile = !stat(Entry.getKeyData(), &Status) && S_ISREG(Status.st_mode);
    if (!IsFile || !Entry.second)
      return IsFile != Entry.second;
    auto Changed =
        sys::toTimePoint(Status.st_ctim.tv_sec, Status.st_ctim.tv_nsec);
    // A later time comes from a file server's clock, and tells nothing.
    return Changed > Start && Changed <= std::chrono::system_clock::now();
  });
}

} // namespace jitspec
