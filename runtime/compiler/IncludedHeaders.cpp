#include "IncludedHeaders.h"
#include "Request.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <sys/stat.h>

using namespace llvm;

namespace jitspec {

StringRef IncludedHeaders::noteHeader(StringRef Path) {
  if (any_of(Files, [&](auto &Known) { return Known.Path == Path; }))
    return "";
  auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return "";
  StringRef Bytes = Texts.emplace_back(std::move(*Text))->getBuffer();
  Files.push_back({Path.str(), contentHash(Bytes)});
  return Bytes;
}

void IncludedHeaders::noteIncludes(StringRef Text, StringRef Folder) {
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.ltrim();
    // A macro may hold the name of a header.
    if (Line.consume_front("#") && (Line.ltrim().starts_with("include") ||
                                    Line.ltrim().starts_with("define")))
      noteQuotedName(Line, Folder);
  }
}

/// For the name in quotes or brackets in \p Line.
void IncludedHeaders::noteQuotedName(StringRef Line, StringRef Folder) {
  SmallVector<StringRef> Folders{"", Folder};
  append_range(Folders, SearchPath);
  auto Quotes = [](char C) { return C == '"' || C == '<' || C == '>'; };
  StringRef Name = Line.drop_until(Quotes).substr(1).take_until(Quotes);
  for (StringRef In : Folders) {
    // Noted as spelled, since a link in the path may be changed too.
    SmallString<128> Path(In), Real;
    sys::path::append(Path, Name);
    if (!sys::path::is_absolute(Path) || !sys::fs::is_regular_file(Path) ||
        sys::fs::real_path(Path, Real))
      continue;
    StringRef Text = noteHeader(Path);
    if (Searched.insert(Real).second)
      noteIncludes(Text, sys::path::parent_path(Path));
  }
}

void IncludedHeaders::noteCandidates(StringRef Source,
                                     ArrayRef<std::string> Options) {
  for (StringRef Option : Options)
    if (Option.consume_front("-I"))
      SearchPath.emplace_back(Option);
  for (StringRef Option : Options)
    if (Option.consume_front("-include"))
      noteIncludes(noteHeader(Option), sys::path::parent_path(Option));
    else if (Option.starts_with("-D"))
      noteQuotedName(Option, "");
  noteIncludes(Source, "");
}

bool IncludedHeaders::changedMeanwhile() const {
  return any_of(Files, [&](const IncludedFile &Header) {
    struct stat Status;
    if (stat(Header.Path.c_str(), &Status))
      return true;
    auto Changed =
        sys::toTimePoint(Status.st_ctim.tv_sec, Status.st_ctim.tv_nsec);
    // A later time comes from a file server's clock, and tells nothing.
    return Changed > Start && Changed <= std::chrono::system_clock::now();
  });
}

} // namespace jitspec
