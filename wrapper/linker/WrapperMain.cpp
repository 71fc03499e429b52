// jitspec-linker-wrapper. At compile time it packages one file's device code.
// At link time it links relocatable device code, and runs the host linker with
// our runtime. Under the name of a linker it stands in for that linker, which
// lets any compiler driver do our link: g++ -B<folder of such names>.

#include "DeviceLink.h"
#include "Errors.h"
#include "FileIO.h"
#include "HostLink.h"
#include "Registration.h"
#include "Selection.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace jitspec;

constexpr StringLiteral ProgramName = "jitspec-linker-wrapper";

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
  default:
    return readWholeFile(A.getValue()).moveInto(Code.Sass);
  }
}

static Error packageOneFile(const WrapperArgs &Args) {
  std::vector<DeviceCode> Codes;
  for (const opt::Arg *A :
       Args.List.filtered(OPT_image, OPT_image_flags, OPT_image_bitcode,
                          OPT_image_ptx, OPT_image_sass)) {
    if (A->getOption().matches(OPT_image))
      Codes.emplace_back();
    if (Codes.empty())
      return makeError(A->getSpelling() + " must come after --image=");
    if (Error E = addImageOption(*A, Codes.back()))
      return E;
  }
  for (DeviceCode &Code : Codes) {
    Code.WantsPtx = Args.Ptx.includes(Code.Target);
    if (Code.Bitcode.empty())
      return makeError("no bitcode was captured for " + Code.Target.str() +
                       "; are LLVM's passes disabled?");
  }

  Expected<std::string> Bytes = Args.List.hasArg(OPT_package)
                                    ? packageForLink(Codes)
                                    : makeFatbinary(Codes);
  if (!Bytes || Args.dryRun())
    return Bytes.takeError();
  return writeOutputFile(Args.output().str(), *Bytes);
}

static void describe(const DevicePlan &Plan) {
  errs() << "device link for " << Plan.Target.str()
         << (Plan.WantsPtx ? " with PTX:" : ":");
  for (const DevicePart &Part : Plan.Parts)
    errs() << ' ' << Part.Object;
  errs() << "\n  flags: " << toJsonText(Plan.Flags) << '\n';
}

static void warnOfCubins(ArrayRef<const LinkObject *> Objects) {
  for (const LinkObject *Object : Objects)
    if (any_of(Object->Codes, [](auto &Code) { return !Code.Sass.empty(); })) {
      WithColor::warning(errs(), ProgramName)
          << Object->Name << " was compiled with -fgpu-rdc but without "
          << "-fjit-specialize, so this link's relocatable device code is "
          << "embedded as SASS only\n";
      return;
    }
}

/// Returns the path of the object that holds and registers the device code.
static Expected<std::string> linkDevice(const Selection &Selected,
                                        const WrapperArgs &Args,
                                        const Toolkit &Kit,
                                        Intermediates &Files) {
  auto Plans = planDeviceLinks(Selected.DeviceObjects, Args);
  if (!Plans)
    return Plans.takeError();
  warnOfCubins(Selected.DeviceObjects);
  if (Args.verbose())
    for_each(*Plans, describe);
  if (Args.dryRun())
    return (Args.output() + ".registration.o").str();

  std::vector<DeviceCode> Codes(Plans->size());
  for (auto [Plan, Code] : zip(*Plans, Codes)) {
    if (Error E = linkDeviceCode(Plan, Kit, errs()).moveInto(Code))
      return E;
    for (auto [Suffix, Bytes] :
         {std::pair(".bc", &Code.Bitcode), std::pair(".ptx", &Code.Ptx),
          std::pair(".cubin", &Code.Sass)})
      if (Error E = Files.show(Code.Target.str() + Suffix, *Bytes))
        return E;
  }

  Expected<std::string> Fatbinary = makeFatbinary(Codes);
  if (!Fatbinary)
    return Fatbinary.takeError();
  if (Error E = Files.show("fatbin", *Fatbinary))
    return E;
  Expected<std::string> Object = makeRegistrationObject(
      *Fatbinary, Args.List.getLastArgValue(OPT_host_triple));
  if (!Object)
    return Object.takeError();
  return Files.write("registration.o", *Object);
}

static Error addCuda(const WrapperArgs &Args, HostLink &Link,
                     Intermediates &Files) {
  Expected<std::vector<LinkInput>> Inputs = readLinkInputs(Args);
  if (!Inputs)
    return Inputs.takeError();
  Expected<Selection> Selected =
      selectObjects(*Inputs, Args.List.getAllArgValues(OPT_undefined));
  if (!Selected)
    return Selected.takeError();

  Expected<Toolkit> Kit =
      findBuildToolkit(Args.List.getLastArgValue(OPT_cuda_path));
  if (Kit)
    Link.addToolkitPaths(*Kit);
  if (!Selected->UsesCuda) {
    consumeError(Kit.takeError());
    return Error::success();
  }
  if (!Kit)
    return Kit.takeError();
  if (Error E = Link.addRuntime(*Kit))
    return E;
  if (Selected->DeviceObjects.empty())
    return Error::success();

  Expected<std::string> Object = linkDevice(*Selected, Args, *Kit, Files);
  if (Object)
    Link.addRegistration(std::move(*Object));
  return Object.takeError();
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

  Installation Install;
  Intermediates Files(Args.output(), Args.List.hasArg(OPT_save_temps));
  HostLink Link(Args, Install);
  // A partial link keeps the device code as it is, for the final one.
  if (!Args.List.hasArg(OPT_relocatable))
    if (Error E = addCuda(Args, Link, Files))
      return E;
  return Link.run(Linker, Files);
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
