// Runs ptxas, and nvlink if there is something to link with.

#include "Assemblers.h"
#include "Cubin.h"
#include "Errors.h"
#include "Scratch.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitspec {

/// ptxas signs its output, which saves asking it for its version.
static std::string signatureOf(StringRef Cubin) {
  StringRef Release = Cubin.split("Cuda compilation tools, release ").second;
  StringRef Version = Release.split(", V").second.take_while(
      [](char C) { return isDigit(C) || C == '.'; });
  return StringRef("ptxas " + Version.str()).rtrim().str();
}

namespace {

/// An error in here is a breakdown; a refusal of the code only sets Refused.
struct PtxasRun {
  const AssemblyJob &Job;
  const Toolkit &Kit;
  std::unique_ptr<Scratch> Folder;
  Assembly Result;
  bool Refused = false;

  Error make(const std::string &Output, std::vector<std::string> Command);
  Error assemble();
};

} // namespace

Error PtxasRun::make(const std::string &Output,
                     std::vector<std::string> Command) {
  append_values(Command, "--output-file", Folder->path(Output));
  Expected<Scratch::Verdict> Verdict = Folder->run(Command);
  if (!Verdict)
    return Verdict.takeError();
  if ((Refused = !Verdict->Accepted))
    return makeError(StringRef(Verdict->Log).rtrim());
  Result.Log += Verdict->Log;
  // On a full disk ptxas writes what it can, and reports success.
  Error E = Folder->read(Output).moveInto(Result.Cubin);
  if (errorToBool(
          joinErrors(std::move(E), cubinArch(Result.Cubin).takeError())))
    return makeError(Command.front() +
                     " left no whole cubin; is the temporary folder full?");
  return Error::success();
}

Error PtxasRun::assemble() {
  if (Error E = Scratch::create().moveInto(Folder))
    return E;
  bool Links = Job.DeviceRuntime || !Job.Libraries.empty();
  std::vector<std::string> Link{Kit.Nvlink, "-arch", Job.Target.str()};
  SmallVector<StringRef> Inputs{Job.PTX};
  append_range(Inputs, Job.Libraries);
  for (auto [I, Input] : enumerate(Inputs)) {
    std::string Stem = I ? "library" + utostr(I) : "kernel";
    bool IsCubin = hasCubinHeader(Input);
    Expected<std::string> Path =
        Folder->write(Stem + (IsCubin ? ".cubin" : ".ptx"), Input);
    if (!Path)
      return Path.takeError();
    Link.push_back(Folder->path(Stem + ".cubin"));
    if (IsCubin)
      continue;
    std::vector<std::string> Command{Kit.Ptxas, "--gpu-name", Job.Target.str(),
                                     *Path};
    append_range(Command, Job.PtxasArgs);
    if (Links)
      Command.emplace_back("-c");
    if (Error E = make(Stem + ".cubin", Command))
      return E;
  }
  if (!Links)
    return Error::success();
  if (Kit.Nvlink.empty())
    return makeError("the CUDA toolkit at '" + Kit.Root + "' has no nvlink");
  if (Job.DeviceRuntime)
    Link.push_back(Kit.DeviceRuntime);
  for (const char *Option : {"-g", "-v"})
    if (is_contained(Job.PtxasArgs, Option))
      Link.emplace_back(Option);
  return make("out.cubin", Link);
}

Expected<Assembly> runPtxas(const AssemblyJob &Job, const Toolkit &Kit) {
  PtxasRun Run{Job, Kit};
  if (Error E = Run.assemble()) {
    std::string Log = toString(std::move(E));
    StringRef Why = Log;
    bool TooOld =
        Why.contains("is not defined for option 'gpu-name'") ||
        (Why.contains("Unsupported .version") && Why.contains("kernel.ptx"));
    if (Run.Refused && !TooOld)
      return makeError(Why);
    return Assembly{.Log = Log, .Broken = !Run.Refused};
  }
  Run.Result.Assembler = signatureOf(Run.Result.Cubin);
  return std::move(Run.Result);
}

} // namespace jitspec
