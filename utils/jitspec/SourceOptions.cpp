#include "SourceOptions.h"
#include "Cubin.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace jitspec {

SourceOptions::SourceOptions(Command &Owner)
    : Options("option", cl::value_desc("option"), cl::sub(Owner),
              cl::desc("An option for the assembler or for NVRTC, as in "
                       "--option=-DN=4")),
      Headers("header", cl::value_desc("[NAME=]FILE"), cl::sub(Owner),
              cl::desc("A header that CUDA source includes, by default under "
                       "its file name")),
      Expressions("expression", cl::value_desc("name"), cl::sub(Owner),
                  cl::desc("A kernel to instantiate, such as 'scale<float>'")) {
}

/// What follows \p Name at the start of a line.
static StringRef directive(StringRef PTX, StringRef Name) {
  for (StringRef Line : split(PTX, '\n'))
    if (Line = Line.ltrim(); Line.consume_front(Name))
      return Line.ltrim();
  return "";
}

Expected<std::optional<Language>>
SourceOptions::languageOf(const std::string &Path) {
  Expected<InputFile> File = InputFile::open(Path);
  if (!File)
    return File.takeError();
  Expected<std::string> Start = File->read(0, 64 << 10);
  if (!Start)
    return Start.takeError();
  if (hasCubinHeader(*Start))
    return Language::Cubin;
  StringRef Extension = sys::path::extension(Path);
  if (Extension == ".cu")
    return Language::CUDA;
  StringRef Text = StringRef(*Start).rtrim('\0');
  if (Extension == ".ptx" ||
      (!Text.contains('\0') && !directive(Text, ".version").empty()))
    return Language::PTX;
  return std::nullopt;
}

static Expected<Arch> ownArch(const SourceRequest &Request) {
  if (Request.From == Language::Cubin)
    return cubinArch(Request.Text);
  StringRef Target = directive(Request.Text, ".target").take_while([](char C) {
    return isAlnum(C) || C == '_';
  });
  if (Request.From == Language::CUDA || Target.empty())
    return usageError("give the GPU with --arch, such as --arch sm_90");
  return Arch::parse(Target);
}

Expected<SourceRequest> SourceOptions::read(const std::string &Path,
                                            const cl::opt<Arch> &GPU) const {
  Expected<std::optional<Language>> From = languageOf(Path);
  if (!From)
    return From.takeError();
  if (!*From)
    return makeError(Path + ": not PTX, a cubin or CUDA source (.cu)");
  SourceRequest Request{
      .From = **From,
      .Name = sys::path::filename(Path).str(),
      .GPU = GPU,
      .Options = {Options.begin(), Options.end()},
      .NameExpressions = {Expressions.begin(), Expressions.end()}};
  if (Error E = readWholeFile(Path, MaxEntrySize).moveInto(Request.Text))
    return E;
  // NVRTC counts the terminator in the size of its PTX.
  if (Request.From == Language::PTX)
    Request.Text.resize(StringRef(Request.Text).rtrim('\0').size());
  if (!GPU.getNumOccurrences())
    if (Error E = ownArch(Request).moveInto(Request.GPU))
      return E;
  for (StringRef Header : Headers) {
    auto [Name, File] = Header.split('=');
    if (File.empty())
      std::tie(Name, File) = std::pair(sys::path::filename(Header), Header);
    Request.Headers.push_back({Name.str()});
    if (Error E = readWholeFile(File.str(), MaxEntrySize)
                      .moveInto(Request.Headers.back().Text.Bytes))
      return E;
  }
  if (Error E = Request.check())
    return withContext(Path, std::move(E));
  return Request;
}

} // namespace jitspec
