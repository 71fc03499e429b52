#include "EntryMakers.h"
#include "Assembler.h"
#include "Compiler.h"
#include "Cubin.h"
#include "Errors.h"
#include "NvrtcLibrary.h"
#include "Replies.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;

namespace jitspec {

static Expected<KernelInterface> interfaceOf(const BitcodeImage &Image,
                                             const CompileRequest &Request) {
  Expected<KernelInfo> Kernel = Image.kernel(Request.Kernel);
  if (!Kernel)
    return Kernel.takeError();
  KernelInterface Interface{std::move(*Kernel)};
  if (Request.addsCode())
    Interface.Kernel.Variables = Image.module().variableNames();
  for (const std::string &Used : Interface.Kernel.Variables) {
    const VariableInfo *Variable = Image.module().findVariable(Used);
    if (!Variable)
      return makeError("damaged manifest: no variable '" + Used + "'");
    Interface.Variables.push_back(*Variable);
  }
  return Interface;
}

/// LLVM's printArg would leave backquotes for the shell to run.
static std::string quoteForShell(const std::string &Word) {
  std::string Quoted = "'";
  for (char C : Word)
    Quoted += C == '\'' ? "'\\''" : std::string(1, C);
  return Quoted + "'";
}

static std::string reproducer(const std::string &Stem) {
  return "reproduce with: jitspec compile " + quoteForShell(Stem + ".fatbin") +
         " --request " + quoteForShell(Stem + ".request.json") +
         " --emit cubin -o out.cubin";
}

Expected<Entry> makeEntry(const BitcodeImage &Image, const KeyInputs &Inputs,
                          const Settings &Config) {
  Entry Made{.Summary = summarize(Image, Inputs),
             .Details = {.Inputs = Inputs,
                         .Tools = {"jitspec " JITSPEC_VERSION,
                                   "LLVM " LLVM_VERSION_STRING}}};
  if (Inputs.Request.What == Unit::Kernel)
    if (Error E =
            interfaceOf(Image, Inputs.Request).moveInto(Made.Details.Interface))
      return E;

  Expected<Compilation> Result = compile(Image, Inputs.Request, Config);
  if (!Result)
    return Result.takeError();
  if (!Result->KeptAs.empty())
    addWarning(reproducer(Result->KeptAs));
  if (!Result->KeepFailure.empty())
    addWarning(Result->KeepFailure);
  Made.Summary.Rule = Result->Rule;
  Made.Summary.Uses = Result->Uses;
  Made.IR = std::move(Result->IR);
  if (Inputs.Request.What == Unit::Body) {
    Made.Summary.Kind = CodeKind::Body;
    Made.Code = std::move(Result->Body);
    return Made;
  }
  if (Result->Cubin.empty()) {
    Made.Summary.Kind = CodeKind::PTX;
    Made.Code = std::move(Result->PTX);
    return Made;
  }
  Made.Code = std::move(Result->Cubin);
  Made.PTX = std::move(Result->PTX);
  Made.Details.Tools.push_back(Result->Assembler);
  return Made;
}

static Expected<Entry> compileWithNvrtc(const SourceRequest &Request,
                                        const Toolkit &Kit) {
  NvrtcJob Job{.Source = {"source.cu", Request.Text},
               .Options = {"-arch=" + Request.GPU.str()},
               .NameExpressions = Request.NameExpressions};
  append_range(Job.Options, Request.Options);
  for (const SourceHeader &Header : Request.Headers)
    Job.Headers.push_back({Header.Name, Header.Text.Bytes});
  Expected<NvrtcOutput> Output = runNvrtc(Job, Kit);
  if (!Output)
    return Output.takeError();
  if (!hasCubinHeader(Output->Cubin))
    return makeError("NVRTC makes no cubin with these options");

  Entry Made = Request.emptyEntry();
  Made.Code = std::move(Output->Cubin);
  Made.PTX = std::move(Output->PTX);
  Made.Details.Tools = {"NVRTC " + Output->Version};
  for (auto [Expression, Symbol] : zip(Job.NameExpressions, Output->Symbols))
    Made.Details.Names.push_back({Expression, Symbol});
  return Made;
}

Expected<Entry> makeEntry(const SourceRequest &Request,
                          const Settings &Config) {
  Expected<Toolkit> Kit = Toolkit::find(Config.CudaPath);
  if (!Kit)
    return Kit.takeError();
  if (Request.From == Language::CUDA)
    return compileWithNvrtc(Request, *Kit);

  Expected<Assembly> Result =
      assemble({.PTX = Request.Text,
                .Target = Request.GPU,
                .PtxasArgs = Request.Options,
                .DeviceRuntime = needsDeviceRuntime(Request.Text)},
               *Kit, Config.Assembler);
  if (!Result)
    return Result.takeError();
  if (Result->Cubin.empty())
    return makeError("no assembler for " + Request.GPU.str() +
                     " is available; see JITSPEC_CUDA_PATH and "
                     "JITSPEC_ASSEMBLER");
  Entry Made = Request.emptyEntry();
  Made.Code = std::move(Result->Cubin);
  Made.Details.Tools = {Result->Assembler};
  return Made;
}

} // namespace jitspec
