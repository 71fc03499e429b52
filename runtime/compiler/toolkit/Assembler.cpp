// Chooses the assembler. A worker serves one job, and ptxas starts sooner than
// nvJitLink loads, so it comes first. The driver is the last resort: it may be
// newer than the toolkit.

#include "Assemblers.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitspec {

Expected<Assembly> assemble(const AssemblyJob &Job, const Toolkit &Kit,
                            AssemblerChoice Choice) {
  if (Job.DeviceRuntime && Kit.DeviceRuntime.empty())
    return makeError("device-side launch needs the CUDA toolkit's "
                     "libcudadevrt.a, which was not found");
  bool Auto = Choice == AssemblerChoice::Auto;
  bool Links = Job.DeviceRuntime || !Job.Libraries.empty();
  std::string Breakdown;
  auto Try = [&](StringRef Name, StringRef Path,
                 auto Run) -> Expected<Assembly> {
    if (Path.empty() && !Auto)
      return makeError(Name + " was not found; install the CUDA toolkit, or "
                              "set JITSPEC_CUDA_PATH");
    Expected<Assembly> Result = Path.empty() ? Assembly() : Run(Job, Kit);
    if (Result && Result->Cubin.empty() && !Auto)
      return makeError(Result->Log);
    if (Result && Result->Broken && Breakdown.empty())
      Breakdown = Result->Log;
    return Result;
  };

  if (Choice == AssemblerChoice::Ptxas ||
      (Auto && !(Links && Kit.Nvlink.empty())))
    if (Expected<Assembly> Result = Try("ptxas", Kit.Ptxas, runPtxas);
        !Result || !Result->Cubin.empty())
      return Result;
  if (Choice == AssemblerChoice::NvJitLink || Auto)
    if (Expected<Assembly> Result =
            Try("nvJitLink", Kit.NvJitLink, runNvJitLink);
        !Result || !Result->Cubin.empty())
      return Result;
  // The trouble may pass, and PTX would stay in the cache.
  if (!Breakdown.empty())
    return makeError(Breakdown);
  if (Links)
    return makeError("this code must be linked, which takes an nvlink or an "
                     "nvJitLink that knows " +
                     Job.Target.str());
  return Assembly{.Assembler = "driver"};
}

bool needsDeviceRuntime(StringRef PTX) {
  return any_of(split(PTX, '\n'), [](StringRef Line) {
    // The driver has the functions that steer a graph.
    return Line.starts_with(".extern .func") && !Line.contains(" cudaGraph") &&
           (Line.contains(" cuda") || Line.contains(" __cudaCDP"));
  });
}

} // namespace jitspec
