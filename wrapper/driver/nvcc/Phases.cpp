#include "Phases.h"
#include "Build.h"
#include "Errors.h"
#include "Fallback.h"
#include "Programs.h"
#include "clang/Options/Options.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace jitspec;
using namespace clang::options;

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

Expected<int> PhaseRunner::link(const std::string &Output) {
  if (Expected<int> Status = compileAside(
          [&](const Input &File) { return FallsBack && File.isCuda(); });
      failed(Status))
    return Status;
  // As with nvcc, an archive may come before what needs it. Groups cannot nest.
  bool Groups = none_of(T.Flags, [](StringRef Flag) {
    return Flag.contains("-start-group") || Flag.contains("-(");
  });
  // Without -o, dependency files are named after the sources.
  Words Args;
  if (Output != "a.out" || Line.has(Opt::Output))
    Args = {"-o", Output};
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
  const FilePhase *Phase = filePhase();
  T.Options.StopsAtFatbinary = Phase && Phase->Id == Opt::Fatbin;

  if (!Line.AsNvcc || T.Inputs.empty() ||
      Line.hasClang({OPT_S, OPT_fsyntax_only, OPT_emit_llvm, OPT__precompile,
                     OPT_offload_device_only, OPT_offload_host_only}))
    return runAsClang(Phase);

  for (const Input &File : T.Inputs)
    if (is_contained<StringRef>({".cubin", ".fatbin", ".gpu", ".ltoir"},
                                sys::path::extension(File.Path)) ||
        (File.isPtx() && !(Phase && Phase->Id == Opt::Cubin)))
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
