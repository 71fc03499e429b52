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

static Error assembleIn(const Scratch &Folder, const AssemblyJob &Job,
                        const Toolkit &Kit, std::string &Log) {
  auto Run = [&](ArrayRef<std::string> Command) -> Error {
    Expected<std::string> Printed = Folder.run(Command);
    if (!Printed)
      return Printed.takeError();
    Log += *Printed;
    return Error::success();
  };
  bool Links = Job.DeviceRuntime || !Job.Libraries.empty();
  std::vector<std::string> Link{Kit.Nvlink, "-arch", Job.Target.str(), "-o",
                                Folder.path("out.cubin")};
  SmallVector<StringRef> Inputs{Job.PTX};
  append_range(Inputs, Job.Libraries);
  for (auto [I, Input] : enumerate(Inputs)) {
    std::string Stem = I ? "library" + utostr(I) : "kernel";
    Expected<std::string> Path =
        Folder.write(Stem + (hasCubinHeader(Input) ? ".cubin" : ".ptx"), Input);
    if (!Path)
      return Path.takeError();
    Link.push_back(Folder.path(Links ? Stem + ".cubin" : "out.cubin"));
    if (hasCubinHeader(Input))
      continue;
    std::vector<std::string> Command{Kit.Ptxas,        "--gpu-name",
                                     Job.Target.str(), "--output-file",
                                     Link.back(),      *Path};
    append_range(Command, Job.PtxasArgs);
    if (Links)
      Command.emplace_back("-c");
    if (Error E = Run(Command))
      return E;
  }
  if (!Links)
    return Error::success();
  if (Kit.Nvlink.empty())
    return makeError("the CUDA toolkit at '" + Kit.Root + "' has no nvlink");
  if (Job.DeviceRuntime)
    Link.push_back(Kit.DeviceRuntime);
  if (is_contained(Job.PtxasArgs, "-g"))
    Link.emplace_back("-g");
  return Run(Link);
}

Expected<Assembly> runPtxas(const AssemblyJob &Job, const Toolkit &Kit) {
  Expected<std::unique_ptr<Scratch>> Folder = Scratch::create();
  if (!Folder)
    return Folder.takeError();
  Assembly Result;
  if (Error E = assembleIn(**Folder, Job, Kit, Result.Log)) {
    Result.Log = toString(std::move(E));
    StringRef Why = Result.Log;
    if (Why.contains("is not defined for option 'gpu-name'") ||
        (Why.contains("Unsupported .version") && Why.contains("kernel.ptx")))
      return Result;
    return makeError(Why);
  }
  if (Error E = (*Folder)->read("out.cubin").moveInto(Result.Cubin))
    return E;
  Result.Assembler = signatureOf(Result.Cubin);
  return Result;
}

} // namespace jitspec
