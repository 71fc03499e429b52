// jitspec-linker-wrapper. At compile time it packages one file's device code.
// At link time it links relocatable device code, and runs the host linker with
// our runtime. Under the name of a linker it stands in for that linker, which
// lets any compiler driver do our link: g++ -B<folder of such names>.

#include "DeviceOutput.h"
#include "Errors.h"
#include "FileIO.h"
#include "LinkJob.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace jitspec;

static Error addImageOption(const opt::Arg &A, DeviceCode &Code) {
  switch (A.getOption().getID()) {
  case OPT_image:
    return Arch::parse(A.getValue()).moveInto(Code.Target);
  case OPT_image_flags:
    return fromJsonText<CodegenFlags>(A.getValue()).moveInto(Code.Flags);
  case OPT_image_bitcode:
    return readWholeFile(A.getValue()).moveInto(Code.Bitcode);
  case OPT_image_ptx:
    return readWholeFile(A.getValue()).moveInto(Code.Ptx);
  case OPT_image_no_sass:
    Code.WantsSass = false;
    return Error::success();
  default:
    return readWholeFile(A.getValue()).moveInto(Code.Sass);
  }
}

static Error packageOneFile(const WrapperArgs &Args) {
  std::vector<DeviceCode> Codes;
  for (const opt::Arg *A :
       Args.List.filtered(OPT_image, OPT_image_flags, OPT_image_bitcode,
                          OPT_image_ptx, OPT_image_sass, OPT_image_no_sass)) {
    if (A->getOption().matches(OPT_image))
      Codes.emplace_back();
    if (Codes.empty())
      return makeError(A->getSpelling() + " must come after --image=");
    DeviceCode &Code = Codes.back();
    if (Error E = addImageOption(*A, Code))
      return E;
    if (A->getOption().matches(OPT_image_bitcode) && Code.Bitcode.empty())
      return makeError("no bitcode was captured for " + Code.Target.str() +
                       "; are LLVM's passes disabled?");
  }
  for (DeviceCode &Code : Codes) {
    Code.WantsPtx = Args.Ptx.includes(Code.Target);
    if (Code.Bitcode.empty() &&
        (Code.Sass.empty() || Args.List.hasArg(OPT_package)))
      return makeError("the image for " + Code.Target.str() +
                       " needs --image-bitcode=");
  }

  Expected<std::string> Bytes = Args.List.hasArg(OPT_package)
                                    ? packageForLink(Codes)
                                    : makeFatbinary(Codes);
  if (!Bytes || Args.dryRun())
    return Bytes.takeError();
  return writeOutputFile(Args.output().str(), *Bytes);
}

static Expected<int> run(const WrapperArgs &Args, const char *Argv0) {
  if (Args.List.hasArg(OPT_fatbinary, OPT_package)) {
    if (Error E = packageOneFile(Args))
      return E;
    return 0;
  }

  StringRef Linker = sys::path::filename(Argv0);
  if (Linker != "ld" && !Linker.starts_with("ld."))
    Linker = Args.List.getLastArgValue(OPT_linker_path, "ld");
  return runLink(Args, Linker);
}

int main(int Argc, const char **Argv) {
  InitLLVM Init(Argc, Argv);
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmParsers();
  InitializeAllAsmPrinters();
  auto Report = [](Error E, int Status) {
    WithColor::error(errs(), ProgramName) << toString(std::move(E)) << '\n';
    return Status;
  };

  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  auto Args = WrapperArgs::parse({Argv + 1, Argv + Argc}, Saver);
  if (!Args)
    return Report(Args.takeError(), 2);
  if (Argc == 1)
    return Report(makeError("no input files; see --help"), 2);
  if (Args->List.hasArg(OPT_help)) {
    printWrapperHelp(outs());
    return 0;
  }

  StringRef Trace = Args->List.getLastArgValue(OPT_time_trace);
  if (!Trace.empty())
    timeTraceProfilerInitialize(/*TimeTraceGranularity=*/500, ProgramName);
  Expected<int> Status = run(*Args, Argv[0]);
  if (!Status)
    return Report(Status.takeError(), 1);
  if (!Trace.empty())
    if (Error E = timeTraceProfilerWrite(Trace, Args->output()))
      return Report(std::move(E), 1);
  return *Status;
}
