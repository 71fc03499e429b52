// Clang's bitcode can be inlined into the kernel, so it comes first. A machine
// that only runs programs may have no clang that works, but NVRTC.

#include "BodySource.h"
#include "Backend.h"
#include "Errors.h"
#include "FindClang.h"
#include "HostCompiler.h"
#include "IncludedHeaders.h"
#include "NvrtcLibrary.h"
#include "Scratch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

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
  Error run(const std::string &Clang);
  Error runClang(const std::string &Clang);
  Error runNvrtc();

  IncludedHeaders Headers;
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
  if (std::string Host = defaultHostCompiler(); !Host.empty())
    append_range(Command, libraryOptionsOf(Host));
  append_range(Command, Options);
  Expected<Scratch::Verdict> Verdict = Folder.run(Command);
  if (!Verdict)
    return Verdict.takeError();
  if (!Verdict->Accepted)
    return makeError(StringRef(Verdict->Log).rtrim());

  std::string Listed = expectedToOptional(Folder.read("headers")).value_or("");
  Headers.noteRead(Result.Code.Bytes, Options, to_vector(split(Listed, '\n')));
  Result.Kind = BodyKind::Bitcode;
  return Folder.read("body.bc").moveInto(Result.Code.Bytes);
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
  }
  Headers.noteCandidates(Result.Code.Bytes, Options);
  Expected<NvrtcOutput> Output = jitspec::runNvrtc(Job, Kit);
  if (!Output)
    return Output.takeError();
  Result.Kind = BodyKind::PTX;
  Result.Code.Bytes = std::move(Output->PTX);
  return Error::success();
}

/// Even for no source, clang reads the headers of the C and C++ libraries,
/// which a machine that only runs programs may lack.
static bool lacksHeaders(const std::string &Clang, const SourceJob &Failed) {
  SourceJob Empty{Failed.Program, Failed.FlushDenormals, Failed.Kit};
  return StringRef(toString(Empty.runClang(Clang))).contains("file not found");
}

Error SourceJob::run(const std::string &Clang) {
  if (Clang.empty() || Kit.Libdevice.empty())
    return runNvrtc();
  Error E = runClang(Clang);
  if (!E || Kit.Nvrtc.empty() || !lacksHeaders(Clang, *this))
    return E;
  consumeError(std::move(E));
  return runNvrtc();
}

Expected<Body> compileSource(const Body &Source, const ModuleInfo &Program,
                             bool FlushDenormals, const Settings &Config) {
  Expected<Toolkit> Kit = Toolkit::find(Config.CudaPath);
  if (!Kit)
    return Kit.takeError();
  Expected<std::string> Clang = findClang(Config.Clang);
  if (!Clang)
    return Clang.takeError();
  for (int Tries = 0; Tries < 4; ++Tries) {
    SourceJob Job{Program, FlushDenormals, *Kit, Source};
    if (Error E = Job.readOptions())
      return E;
    if (Error E = Job.run(*Clang))
      return E;
    Job.Result.Headers = Job.Headers.Files;
    if (!Job.Headers.changedMeanwhile())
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

std::string overloadPicker(StringRef Parameters) {
  // It follows the user's macros, so every name is a reserved one.
  return formatv("\ntemplate <class _Ret{0}> __device__ "
                 "_Ret (*__jitspec_pick(_Ret (*__f){1})){1} {{ return __f; }\n",
                 Parameters.empty() ? ", class... _Args" : "",
                 Parameters.empty() ? "(_Args...)" : Parameters);
}

} // namespace jitspec
