// The phases that make one output of each source file.

#include "Build.h"
#include "Errors.h"
#include "Fallback.h"
#include "Phases.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace jitspec;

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

const FilePhase *PhaseRunner::filePhase() const {
  const FilePhase *Phase =
      find_if(FilePhases, [&](const FilePhase &P) { return Line.has(P.Id); });
  // With -dlink, the options for device outputs say what the link makes.
  if (Phase == std::end(FilePhases) ||
      (Line.has(Opt::DeviceLink) && !Phase->Extension.empty() &&
       Phase->Extension != ".o"))
    return nullptr;
  return Phase;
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
    return OneArch || Phase.Id == Opt::Fatbin ? !File.isCuda() && !File.isPtx()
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
        File.isPtx() ? assemble(File, Output) : compile(File, Phase, Output);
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
