#include "DeviceLink.h"
#include "Assembler.h"
#include "Backend.h"
#include "Embedding.h"
#include "Errors.h"
#include "Relocatable.h"
#include "RoundOnce.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;
using namespace jitspec;

static void recordError(const DiagnosticInfo *Info, void *Message) {
  if (Info->getSeverity() != DS_Error)
    return;
  raw_string_ostream OS(*static_cast<std::string *>(Message));
  DiagnosticPrinterRawOStream Printer(OS);
  Info->print(Printer);
}

static bool hasFullDebugInfo(const CodegenFlags &Flags) {
  return is_contained(Flags.PtxasArgs, "-g");
}

/// Files may differ in whether they flush denormals. Each function has settled
/// that by now, but the module's flag would still be a conflict.
static void allowMixedFlushing(Module &M) {
  constexpr StringLiteral Name = "nvvm-reflect-ftz";
  if (Metadata *Value = M.getModuleFlag(Name))
    M.setModuleFlag(Module::Min, Name, Value);
}

static Error linkBitcode(const DevicePlan &Plan, Module &Whole) {
  TimeTraceScope Scope("Link bitcode");
  std::string Message;
  Whole.getContext().setDiagnosticHandlerCallBack(recordError, &Message);
  scope_exit Restore(
      [&] { Whole.getContext().setDiagnosticHandlerCallBack(nullptr); });

  Linker Into(Whole);
  for (const DevicePart &Part : Plan.Parts) {
    if (Part.Code->Bitcode.empty())
      continue;
    auto M =
        parseBitcodeFile({Part.Code->Bitcode, Part.Object}, Whole.getContext());
    if (!M)
      return withContext(Part.Object, M.takeError());
    // Earlier releases and stock clang leave this undone.
    if (!roundsOnce(**M))
      roundOnce(**M);
    dropUsedExternals(**M);
    reuniteRenamedStatics(**M);
    allowMixedFlushing(**M);
    if (hasFullDebugInfo(Part.Code->Flags) && !hasFullDebugInfo(Plan.Flags))
      StripDebugInfo(**M);
    // A function for an older arch is compiled for the one at hand.
    for (Function &F : **M)
      if (F.hasFnAttribute("target-cpu"))
        F.addFnAttr("target-cpu", Plan.Target.str());
    if (Into.linkInModule(std::move(*M)))
      return makeError(Part.Object + ": device code: " + Message);
  }
  return Error::success();
}

/// Leaves functions with C names to the assembler, which provides some.
static Error checkDefined(const Module &M) {
  for (const GlobalObject &G : M.global_objects()) {
    G.removeDeadConstantUsers();
    bool MayBeUndefined =
        isa<Function>(G) ? !G.getName().starts_with("_Z")
                         : G.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED;
    if (G.isDeclaration() && !G.use_empty() && !MayBeUndefined)
      return makeError("undefined device symbol '" + demangle(G.getName()) +
                       "'; its file must be compiled with -fgpu-rdc and be in "
                       "this link, not in a shared library");
  }
  return Error::success();
}

Expected<DeviceCode> jitspec::linkDeviceCode(const DevicePlan &Plan,
                                             const Toolkit &Kit,
                                             raw_ostream &Log) {
  TimeTraceScope Scope("Link device code", Plan.Target.str());
  AssemblyJob Job{.Target = Plan.Target, .PtxasArgs = Plan.Flags.PtxasArgs};
  for (const DevicePart &Part : Plan.Parts)
    if (const DeviceCode &Code = *Part.Code; Code.Bitcode.empty())
      Job.Libraries.emplace_back(!Code.Sass.empty() &&
                                         sassRunsOn(Code.Target, Plan.Target)
                                     ? Code.Sass
                                     : Code.Ptx);
  bool IsWhole = Job.Libraries.empty();

  LLVMContext Context;
  Module M("device-link", Context);
  M.setTargetTriple(Triple("nvptx64-nvidia-cuda"));
  if (Error E = linkBitcode(Plan, M))
    return E;

  for (const auto &[Old, New] : Plan.Renamed)
    if (GlobalValue *Static = M.getNamedValue(Old))
      Static->setName(New);

  DeviceCode Code{Plan.Target, Plan.Flags, Plan.WantsPtx && IsWhole};
  if (IsWhole) {
    prepareForEmbedding(M);
    Code.Bitcode = writeBitcode(M);
  }
  if (Error E = optimizeAndEmitPTX(M, Plan.Target, Plan.Flags, IsWhole)
                    .moveInto(Code.Ptx))
    return E;
  if (IsWhole)
    if (Error E = checkDefined(M))
      return E;

  Job.PTX = Code.Ptx;
  Job.DeviceRuntime = !IsWhole || needsDeviceRuntime(Code.Ptx);
  // The driver could not link this PTX with the device runtime.
  Code.WantsPtx &= !Job.DeviceRuntime;
  if (!Plan.WantsSass)
    return Code;
  Expected<Assembly> Result = assemble(Job, Kit, AssemblerChoice::Ptxas);
  if (!Result)
    return Result.takeError();
  Log << Result->Log;
  Code.Sass = std::move(Result->Cubin);
  return Code;
}
