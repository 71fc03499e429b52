// Code from bitcode must behave as the stock build's does, so the target is set
// up as clang sets it up. The PTX keeps the arch that the program was compiled
// for, whatever the GPU: libraries such as CUB choose their tuning by it.

#include "DeviceTarget.h"
#include "Backend.h"
#include "EarlyResults.h"
#include "Errors.h"
#include "Pipeline.h"
#include "RoundOnce.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace jitspec {

/// What clang 22 emits for CUDA 13.
static constexpr uint32_t DefaultPtxVersion = 88;

static Triple deviceTriple() { return Triple("nvptx64-nvidia-cuda"); }

static const Target &nvptx() {
  static const Target *Found = [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    std::string Unused;
    return TargetRegistry::lookupTarget(deviceTriple(), Unused);
  }();
  return *Found;
}

static std::vector<Arch> knownArchs() {
  std::unique_ptr<MCSubtargetInfo> Info(
      nvptx().createMCSubtargetInfo(deviceTriple(), "", ""));
  std::vector<Arch> Known;
  for (const SubtargetSubTypeKV &CPU : Info->getAllProcessorDescriptions())
    if (std::optional<Arch> A = expectedToOptional(Arch::parse(CPU.Key)))
      Known.push_back(*A);
  sort(Known);
  return Known;
}

Error checkArch(Arch A) {
  std::vector<Arch> Known = knownArchs();
  if (is_contained(Known, A))
    return Error::success();
  std::string Names;
  for (Arch Other : Known)
    if (Other.SM >= 75 && !Other.Suffix)
      Names += (Names.empty() ? "" : ", ") + Other.str();
  return makeError("unknown arch '" + A.str() + "'; LLVM knows " + Names);
}

uint32_t minimumPtxVersion(Arch A) {
  return A.SM == 88 || A.SM == 110 ? 90 : 0;
}

namespace {

/// LLVM's own handler prints an error and exits.
struct ErrorCollector : DiagnosticHandler {
  explicit ErrorCollector(std::string &Errors) : Errors(Errors) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() == DS_Error) {
      raw_string_ostream OS(Errors);
      DiagnosticPrinterRawOStream Printer(OS);
      OS << (Errors.empty() ? "" : "\n");
      Info.print(Printer);
    }
    return true;
  }

  std::string &Errors;
};

} // namespace

DeviceTarget::DeviceTarget(Module &M, unsigned OptLevel)
    : M(M), OptLevel(std::min(OptLevel, 3U)),
      OuterHandler(M.getContext().getDiagnosticHandler()) {
  M.getContext().setDiagnosticHandler(std::make_unique<ErrorCollector>(Errors));
}

DeviceTarget::~DeviceTarget() {
  M.getContext().setDiagnosticHandler(std::move(OuterHandler));
  for (cl::Option *Option : Options)
    Option->reset();
}

Error DeviceTarget::setOption(StringRef Text) {
  auto [Name, Value] = Text.ltrim('-').split('=');
  cl::Option *Option = cl::getRegisteredOptions().lookup(Name);
  if (!Option)
    return makeError("LLVM has no option '" + Name + "'");
  Options.push_back(Option);
  if (Option->addOccurrence(0, Name, Value))
    return makeError("LLVM refuses the option '" + Text + "'");
  return Error::success();
}

Expected<std::unique_ptr<DeviceTarget>>
DeviceTarget::create(Module &M, Arch Target, const CodegenFlags &Flags) {
  if (Error E = checkArch(Target))
    return E;
  if (M.getTargetTriple().getArch() != Triple::nvptx64)
    return makeError("the bitcode is for '" + M.getTargetTriple().str() +
                     "', not for an NVIDIA GPU");
  std::unique_ptr<DeviceTarget> Result(new DeviceTarget(M, Flags.OptLevel));
  if (Error E = Result->setOption("enable-memcpyopt-without-libcalls"))
    return E;
  if (M.getDataLayout().getPointerSize(NVPTXAS::ADDRESS_SPACE_SHARED) == 4)
    if (Error E = Result->setOption("nvptx-short-ptr"))
      return E;
  // Clang took the program's, so one that is unknown here belongs to a plugin
  // or to another target.
  for (const std::string &Arg : Flags.LlvmArgs)
    consumeError(Result->setOption(Arg));

  TargetOptions Options;
  bool Fuses = !roundsOnce(M) &&
               (Flags.FpContract.empty() || Flags.FpContract == "fast");
  Options.AllowFPOpFusion = Fuses ? FPOpFusion::Fast : FPOpFusion::Standard;
  Options.MCOptions.AsmVerbose = true;
  Options.MCOptions.MCUseDwarfDirectory =
      MCTargetOptions::DisableDwarfDirectory;
  uint32_t Version =
      std::max(Flags.PtxVersion ? Flags.PtxVersion : DefaultPtxVersion,
               minimumPtxVersion(Target));
  Result->Machine.reset(nvptx().createTargetMachine(
      M.getTargetTriple(), Target.str(), "+ptx" + std::to_string(Version),
      Options, std::nullopt, std::nullopt,
      static_cast<CodeGenOptLevel>(Result->OptLevel)));
  M.setDataLayout(Result->Machine->createDataLayout());
  return Result;
}

Expected<std::string> DeviceTarget::emitPTX() {
  finishForBackEnd(module());
  // Else the back end fuses what it finds in one block.
  if (roundsOnce(M))
    computeResultsEarly(M);
  SmallString<0> PTX;
  raw_svector_ostream OS(PTX);
  legacy::PassManager Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(M.getTargetTriple()));
  if (Machine->addPassesToEmitFile(Passes, OS, nullptr,
                                   CodeGenFileType::AssemblyFile))
    return makeError("this LLVM cannot emit PTX");
  if (Errors.empty())
    Passes.run(M);
  if (!Errors.empty())
    return makeError(StringRef(Errors).rtrim());
  return std::string(PTX);
}

} // namespace jitspec
