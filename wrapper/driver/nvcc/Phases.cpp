#include "Phases.h"
#include "Build.h"
#include "Errors.h"
#include "Fallback.h"
#include "Programs.h"
#include "Scratch.h"
#include "Translate.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace jitspec;
using namespace clang::options;
using Input = Translation::Input;

namespace {
/// A phase that makes one output of each source file.
struct FilePhase {
  Opt Id;
  StringRef ClangWords;
  StringRef Extension; ///< Without one, the output is printed.
};

/// If a line names several, the first counts.
constexpr FilePhase FilePhases[] = {
    {Opt::Dependencies, "-M", ""},
    {Opt::UserDependencies, "-MM", ""},
    {Opt::Preprocess, "-E", ""},
    {Opt::Ptx, "--cuda-device-only -S", ".ptx"},
    {Opt::Cubin, "--cuda-device-only -c", ".cubin"},
    {Opt::Fatbin, "-c", ".fatbin"},
    {Opt::DeviceC, "-c", ".o"},
    {Opt::DeviceW, "-c", ".o"},
    {Opt::Compile, "-c", ".o"}};
constexpr const FilePhase &ObjectPhase = std::end(FilePhases)[-1];

class PhaseRunner {
public:
  PhaseRunner(const NvccLine &Line, Translation T, const Installation &Install)
      : Line(Line), T(std::move(T)), Install(Install) {}
  Expected<int> run();

private:
  Expected<int> runAsClang(const FilePhase *Phase);
  Expected<int> compileEach(const FilePhase &Phase);
  Expected<int> compile(const Input &File, const FilePhase &Phase,
                        const std::string &Output);
  Expected<int> assemble(const Input &File, const std::string &Output);
  Expected<int> compileAside(function_ref<bool(const Input &)> Chosen);
  Expected<int> link(const std::string &Output);
  Expected<int> linkDeviceCode();
  Expected<int> archive();
  Expected<int> linkAndRun();

  Expected<int> runTool(const Words &Command) const;
  std::string outputOr(const Twine &Default) const;
  void dropSpareArchs();

  const NvccLine &Line;
  Translation T;
  const Installation &Install;
  bool FallsBack = false;
  std::unique_ptr<Scratch> Objects;
};
} // namespace

static bool failed(Expected<int> &Status) { return !Status || *Status; }

Expected<int> PhaseRunner::runTool(const Words &Command) const {
  if (T.Options.Verbose)
    showCommand(Command);
  return T.Options.DryRun ? 0 : runProgram(Command);
}

std::string PhaseRunner::outputOr(const Twine &Default) const {
  SmallString<128> Path(Line.last(Opt::OutputDir));
  sys::path::append(Path, Default);
  return Line.last(Opt::Output, Path);
}

void PhaseRunner::dropSpareArchs() {
  std::erase_if(T.Options.Archs, [](auto &Use) { return Use.second.Spare; });
}

/// One run of clang, which also names the outputs.
Expected<int> PhaseRunner::runAsClang(const FilePhase *Phase) {
  dropSpareArchs();
  Words Args = Phase ? splitAsShell(Phase->ClangWords) : Words();
  if (Line.has(Opt::Output))
    append_values(Args, "-o", Line.last(Opt::Output));
  append_range(Args, T.with(T.Inputs));
  return build(Args, T.Options, Install);
}

Expected<int> PhaseRunner::assemble(const Input &File,
                                    const std::string &Output) {
  Expected<Toolkit> Kit = findBuildToolkit(Line.toolkitRoot());
  if (!Kit)
    return Kit.takeError();
  Arch Target = T.Options.Archs.empty()
                    ? OldestArch
                    : *T.Options.Archs.begin()->second.Sass.begin();
  Words Command = {Kit->Ptxas, "-arch", Target.str(), File.Path, "-o", Output};
  for (auto [Flag, Value] : zip(T.Flags, drop_begin(T.Flags)))
    if (Flag == "-Xcuda-ptxas")
      Command.push_back(Value);
  for (auto [Wanted, Flag] : {std::pair{Line.isRelocatable(), "-c"},
                              {Line.has(Opt::DeviceDebug), "-g"},
                              {Line.has(Opt::LineInfo), "-lineinfo"},
                              {!Line.isOn(Opt::Fmad, true), "--fmad=false"}})
    if (Wanted)
      Command.emplace_back(Flag);
  return runTool(Command);
}

Expected<int> PhaseRunner::compile(const Input &File, const FilePhase &Phase,
                                   const std::string &Output) {
  Words Args = splitAsShell(Phase.ClangWords);
  Words NvccPhase = {"--" + nvccOption(Phase.Id).Long.str()};
  if (!Output.empty()) {
    append_values(Args, "-o", Output);
    append_values(NvccPhase, "-o", Output);
  }
  if (Phase.Id == Opt::Preprocess) {
    if (is_contained(T.Flags, "-P") || is_contained(T.Flags, "-dM"))
      Args.emplace_back("--cuda-device-only");
  } else if (Phase.Extension.empty() && Line.has(Opt::OutputDir) &&
             !Line.has(Opt::DependencyTarget)) {
    append_values(Args, "-MQ",
                  Line.last(Opt::OutputDir) + "/" +
                      sys::path::stem(File.Path).str() + ".o");
  }
  append_range(Args, T.with(File));

  auto Compile = [&] { return build(Args, T.Options, Install); };
  if (FallsBack && File.isCuda())
    return compileOrFallBack(Line, File.Path, NvccPhase, Compile, Install);
  return Compile();
}

static bool isPtx(const Input &File) {
  return sys::path::extension(File.Path) == ".ptx";
}

Expected<int> PhaseRunner::compileEach(const FilePhase &Phase) {
  bool OneArch = Phase.Id == Opt::Ptx || Phase.Id == Opt::Cubin;
  if (OneArch || Phase.Extension.empty())
    dropSpareArchs();
  size_t Outputs = 0;
  for (const ArchUse &Use : make_second_range(T.Options.Archs))
    Outputs += Phase.Id == Opt::Ptx ? 1 : Use.Sass.size();
  std::string Name = "-" + nvccOption(Phase.Id).Short.str();
  if (OneArch && Outputs > 1)
    return makeError(Name + " takes only one arch");

  erase_if(T.Inputs, [&](const Input &File) {
    return OneArch || Phase.Id == Opt::Fatbin ? !File.isCuda() && !isPtx(File)
                                              : File.isForLinker();
  });
  if (T.Inputs.empty())
    return makeError("there is no input that " + Name + " applies to");
  if (T.Inputs.size() > 1 && Line.has(Opt::Output))
    return makeError("-o names one file, but " + Name +
                     " makes one of each input");
  for (const Input &File : T.Inputs) {
    std::string Output =
        Phase.Extension.empty()
            ? Line.last(Opt::Output)
            : outputOr(sys::path::stem(File.Path) + Phase.Extension);
    Expected<int> Status =
        isPtx(File) ? assemble(File, Output) : compile(File, Phase, Output);
    if (failed(Status))
      return Status;
  }
  return 0;
}

/// Puts a temporary object in the place of each chosen input.
Expected<int>
PhaseRunner::compileAside(function_ref<bool(const Input &)> Chosen) {
  for (Input &File : make_filter_range(T.Inputs, Chosen)) {
    if (!Objects)
      if (Error E = Scratch::create().moveInto(Objects))
        return E;
    // An archive knows its members by their names alone.
    std::string Object =
        Objects->path(sys::path::stem(File.Path) + "-" +
                      utohexstr(uint32_t(xxh3_64bits(File.Path))) + ".o");
    if (Expected<int> Status = compile(File, ObjectPhase, Object);
        failed(Status))
      return Status;
    File = {Object, "none", File.Position};
  }
  return 0;
}

Expected<int> PhaseRunner::link(const std::string &Output) {
  if (Expected<int> Status = compileAside(
          [&](const Input &File) { return FallsBack && File.isCuda(); });
      failed(Status))
    return Status;
  // As with nvcc, an archive may come before what needs it. Groups cannot nest.
  bool Groups = none_of(T.Flags, [](StringRef Flag) {
    return Flag.contains("-start-group") || Flag.contains("-(");
  });
  Words Args = {"-o", Output};
  if (Groups)
    Args.emplace_back("-Wl,--start-group");
  append_range(Args, T.with(T.Inputs));
  if (Groups)
    Args.emplace_back("-Wl,--end-group");
  return build(Args, T.Options, Install);
}

Expected<int> PhaseRunner::linkDeviceCode() {
  if (Line.has(Opt::Ptx))
    return makeError("-dlink cannot be combined with -ptx");
  std::string Kind = Line.has(Opt::Cubin)    ? "cubin"
                     : Line.has(Opt::Fatbin) ? "fatbin"
                                             : "object";
  T.Options.WrapperArgs.push_back("--device-link=" + Kind);
  return link(outputOr("a_dlink." + (Kind == "object" ? "o" : Kind)));
}

Expected<int> PhaseRunner::archive() {
  if (Expected<int> Status =
          compileAside([](const Input &File) { return !File.isForLinker(); });
      failed(Status))
    return Status;
  Words Command = {
      Line.last(Opt::Archiver, sys::findProgramByName("ar")
                                   ? "ar"
                                   : Installation::llvmTool("llvm-ar")),
      "cr"};
  append_range(Command, Line.all(Opt::ArchiverOptions));
  Command.push_back(outputOr("a.a"));
  for (const Input &File : T.Inputs)
    Command.push_back(File.Path);
  return runTool(Command);
}

Expected<int> PhaseRunner::linkAndRun() {
  std::string Program = outputOr("a.out");
  const Input *Only = T.Inputs.size() == 1 ? &T.Inputs.front() : nullptr;
  if (Line.has(Opt::Run) && Only && Only->Language == "none" &&
      is_contained<StringRef>({"", ".out"}, sys::path::extension(Only->Path)))
    Program = Only->Path;
  else if (Expected<int> Status = link(Program);
           failed(Status) || !Line.has(Opt::Run))
    return Status;
  Words Command = {sys::path::has_parent_path(Program) ? Program
                                                       : "./" + Program};
  append_range(Command, Line.all(Opt::RunArgs));
  return runTool(Command);
}

Expected<int> PhaseRunner::run() {
  const FilePhase *Phase =
      find_if(FilePhases, [&](const FilePhase &P) { return Line.has(P.Id); });
  // With -dlink, the options for device outputs say what the link makes.
  if (Phase == std::end(FilePhases) ||
      (Line.has(Opt::DeviceLink) && !Phase->Extension.empty() &&
       Phase->Extension != ".o"))
    Phase = nullptr;
  T.Options.StopsAtFatbinary = Phase && Phase->Id == Opt::Fatbin;

  if (!Line.AsNvcc || T.Inputs.empty() ||
      Line.hasClang({OPT_S, OPT_fsyntax_only, OPT_emit_llvm, OPT__precompile,
                     OPT_offload_device_only, OPT_offload_host_only}))
    return runAsClang(Phase);

  for (const Input &File : T.Inputs)
    if (is_contained<StringRef>({".cubin", ".fatbin", ".gpu", ".ltoir"},
                                sys::path::extension(File.Path)) ||
        (isPtx(File) && !(Phase && Phase->Id == Opt::Cubin)))
      return makeError("'" + File.Path +
                       "' is not supported as an input. Of compiled device "
                       "code, only PTX is, and only with -cubin.");
  if (Error E = wantsFallback(Line).moveInto(FallsBack))
    return E;
  if (Phase)
    return compileEach(*Phase);
  if (Line.has(Opt::DeviceLink))
    return linkDeviceCode();
  return Line.has(Opt::Lib) ? archive() : linkAndRun();
}

Expected<int> jitspec::runPhases(const NvccLine &Line,
                                 const Installation &Install) {
  Expected<Translation> T = translate(Line);
  if (!T)
    return T.takeError();
  return PhaseRunner(Line, std::move(*T), Install).run();
}
