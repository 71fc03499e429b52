// Clang's bitcode can be inlined into the kernel, so it comes first. A machine
// that only runs programs has no clang, but may have NVRTC. Either way the
// user's headers are recorded, so that a cached body is not used once one has
// changed.

#include "BodySource.h"
#include "Backend.h"
#include "Errors.h"
#include "NvrtcLibrary.h"
#include "Request.h"
#include "Scratch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <sys/stat.h>

using namespace llvm;

namespace jitspec {

/// As diagnostics show it.
static constexpr StringLiteral FileName = "body.cu";

namespace {

struct SourceJob {
  const ModuleInfo &Program;
  bool FlushDenormals;
  const Toolkit &Kit;
  Body Result;
  /// Each with its value joined to it.
  std::vector<std::string> Options;

  Error readOptions();
  Error runClang(const std::string &Clang);
  Error runNvrtc();
  StringRef noteHeader(StringRef Path);
  void noteIncludes(StringRef Text, StringRef Folder);
  void noteCandidates(StringRef Line, StringRef Folder);

  StringSet<> Searched;
  std::vector<std::unique_ptr<MemoryBuffer>> Texts;
};

} // namespace

Error SourceJob::readOptions() {
  std::vector<std::string> Given = std::exchange(Result.Options, {});
  for (size_t I = 0; I < Given.size(); ++I) {
    std::string Option = Given[I];
    if (is_contained({"-D", "-U", "-I", "-include"}, Option) &&
        I + 1 < Given.size())
      Option += Given[++I];
    StringRef Value = Option;
    bool IsPath = Value.consume_front("-I") || Value.consume_front("-include");
    if (!(IsPath || Value.consume_front("-D") || Value.consume_front("-U") ||
          Value.consume_front("-std=")) ||
        Value.empty())
      return makeError("unknown option '" + Option +
                       "'; a body takes -D, -U, -I, -include and -std=");
    if (IsPath && !sys::path::is_absolute(Value))
      return makeError("the path in '" + Option + "' must be absolute");
    Options.push_back(Option);
  }
  return Error::success();
}

/// Returns its text, if it is new and can be read.
StringRef SourceJob::noteHeader(StringRef Path) {
  if (any_of(Result.Headers, [&](auto &Known) { return Known.Path == Path; }))
    return "";
  auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return "";
  StringRef Bytes = Texts.emplace_back(std::move(*Text))->getBuffer();
  Result.Headers.push_back({Path.str(), contentHash(Bytes)});
  return Bytes;
}

Error SourceJob::runClang(const std::string &Clang) {
  Expected<std::unique_ptr<Scratch>> Made = Scratch::create();
  if (!Made)
    return Made.takeError();
  const Scratch &Folder = **Made;
  // The directive keeps the folder's name out of __FILE__, and so of the
  // result.
  Expected<std::string> Path = Folder.write(
      FileName, ("#line 1 \"" + FileName + "\"\n").str() + Result.Code.Bytes);
  if (!Path)
    return Path.takeError();
  std::vector<std::string> Command{Clang,
                                   "-x",
                                   "cuda",
                                   *Path,
                                   "-o",
                                   Folder.path("body.bc"),
                                   "--offload-arch=" + Program.Target.str(),
                                   "--cuda-path=" + Kit.Root,
                                   "-isystem" + Kit.Include + "/cccl"};
  append_range(Command, split("-c -emit-llvm --cuda-device-only -fgpu-rdc -O3 "
                              "-fuse-cuid=none -Wno-unknown-cuda-version "
                              "-Xclang -disable-llvm-passes "
                              "-Xclang -header-include-file -Xclang",
                              ' '));
  Command.push_back(Folder.path("headers"));
  if (uint32_t Version = minimumPtxVersion(Program.Target))
    Command.push_back("--cuda-feature=+ptx" + utostr(Version));
  if (!Program.Flags.FpContract.empty())
    Command.push_back("-ffp-contract=" + Program.Flags.FpContract);
  if (FlushDenormals)
    Command.emplace_back("-fgpu-flush-denormals-to-zero");
  append_range(Command, Options);
  Expected<Scratch::Verdict> Verdict = Folder.run(Command);
  if (!Verdict)
    return Verdict.takeError();
  if (!Verdict->Accepted)
    return makeError(StringRef(Verdict->Log).rtrim());

  std::string Headers = expectedToOptional(Folder.read("headers")).value_or("");
  for (StringRef Header : split(Headers, '\n'))
    noteHeader(Header);
  Result.Kind = BodyKind::Bitcode;
  return Folder.read("body.bc").moveInto(Result.Code.Bytes);
}

/// NVRTC does not say what it read, so this takes all that it could have.
void SourceJob::noteIncludes(StringRef Text, StringRef Folder) {
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.ltrim();
    // A macro may hold the name of a header.
    if (Line.consume_front("#") && (Line.ltrim().starts_with("include") ||
                                    Line.ltrim().starts_with("define")))
      noteCandidates(Line, Folder);
  }
}

/// For the name in quotes or brackets in \p Line.
void SourceJob::noteCandidates(StringRef Line, StringRef Folder) {
  SmallVector<StringRef> Folders{"", Folder};
  for (StringRef Option : Options)
    if (Option.consume_front("-I"))
      Folders.push_back(Option);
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

Error SourceJob::runNvrtc() {
  NvrtcJob Job{{FileName.str(), Result.Code.Bytes}};
  Job.Options = {"-arch=compute_" + Program.Target.str().substr(3), "-rdc=true",
                 FlushDenormals ? "-ftz=true" : "-ftz=false",
                 Program.Flags.FpContract == "off" ? "-fmad=false"
                                                   : "-fmad=true"};
  for (StringRef Option : Options) {
    bool Includes = Option.consume_front("-include");
    Job.Options.push_back((Includes ? "--pre-include=" : "") + Option.str());
    if (Includes)
      noteIncludes(noteHeader(Option), sys::path::parent_path(Option));
    else if (Option.starts_with("-D"))
      noteCandidates(Option, "");
  }
  noteIncludes(Result.Code.Bytes, "");
  Expected<NvrtcOutput> Output = jitspec::runNvrtc(Job, Kit);
  if (!Output)
    return Output.takeError();
  Result.Kind = BodyKind::PTX;
  Result.Code.Bytes = std::move(Output->PTX);
  return Error::success();
}

static Expected<std::string> findClang(const Settings &Config) {
  if (StringRef(Config.Clang).equals_insensitive("none"))
    return "";
  for (StringRef Name : {Config.Clang.c_str(), JITSPEC_CLANG, "clang++-22"}) {
    if (Name.empty())
      continue;
    ErrorOr<std::string> Path = sys::findProgramByName(Name);
    if (Path && sys::fs::can_execute(*Path))
      return *Path;
    if (Name == Config.Clang)
      return makeError("JITSPEC_CLANG: there is no program '" + Name + "'");
  }
  return "";
}

/// The compiler may then have read other text than was hashed.
static bool anyChangedSince(ArrayRef<IncludedFile> Headers,
                            sys::TimePoint<> Start) {
  return any_of(Headers, [&](const IncludedFile &Header) {
    struct stat Status;
    if (stat(Header.Path.c_str(), &Status))
      return true;
    auto Changed =
        sys::toTimePoint(Status.st_ctim.tv_sec, Status.st_ctim.tv_nsec);
    // A later time comes from a file server's clock, and tells nothing.
    return Changed > Start && Changed <= std::chrono::system_clock::now();
  });
}

Expected<Body> compileSource(const Body &Source, const ModuleInfo &Program,
                             bool FlushDenormals, const Settings &Config) {
  Expected<Toolkit> Kit = Toolkit::find(Config.CudaPath);
  if (!Kit)
    return Kit.takeError();
  Expected<std::string> Clang = findClang(Config);
  if (!Clang)
    return Clang.takeError();
  bool HasClang = !Clang->empty() && !Kit->Libdevice.empty();
  for (int Tries = 0; Tries < 4; ++Tries) {
    sys::TimePoint<> Start = std::chrono::system_clock::now();
    SourceJob Job{Program, FlushDenormals, *Kit, Source};
    if (Error E = Job.readOptions())
      return E;
    if (Error E = HasClang ? Job.runClang(*Clang) : Job.runNvrtc())
      return E;
    if (!anyChangedSince(Job.Result.Headers, Start))
      return std::move(Job.Result);
  }
  return makeError("the headers that the body includes keep changing");
}

Body directivesOf(const Body &Source) {
  Body Result{.Options = Source.Options};
  bool Continued = false;
  for (StringRef Line : split(Source.Code.Bytes, '\n'))
    if (std::exchange(Continued, false) || Line.ltrim().starts_with("#")) {
      Result.Code.Bytes += Line.str() + '\n';
      Continued = Line.rtrim().ends_with("\\");
    }
  return Result;
}

} // namespace jitspec
