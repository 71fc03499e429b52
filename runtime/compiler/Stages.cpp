#include "Stages.h"
#include "Assembler.h"
#include "JoinPtx.h"
#include "Lowering.h"
#include "Overlap.h"
#include "Registers.h"
#include "ResourceReport.h"
#include "Streaming.h"

using namespace llvm;

namespace jitspec {

/// Where no assembler reports the registers, the PTX stays as it is.
static Error fitRegisters(std::string &PTX, AssemblyJob Job, const Toolkit &Kit,
                          unsigned Threads, const Recipe &How) {
  if (!(How.Tighten || How.Spill) || !Threads || !Job.Libraries.empty())
    return Error::success();
  Expected<Assembly> Trial = assemble(Job, Kit, AssemblerChoice::Auto);
  if (!Trial)
    return Trial.takeError();
  std::optional<unsigned> Used, Limit;
  if (std::optional<Resources> Uses = readResourceReport(Trial->Log))
    Used = Uses->Registers;
  for (unsigned Steps = How.Tighten;
       Steps-- && Used && (Used = tighterLimit(*Used, Threads));)
    Limit = Used;
  if (std::string Spilling = PTX;
      How.Spill && spillToShared(Spilling, Limit, Threads)) {
    Job.PTX = Spilling;
    // An older assembler refuses it, and so does any for some kernels.
    if (expectedToOptional(assemble(Job, Kit, AssemblerChoice::Auto)))
      PTX = std::move(Spilling);
  } else if (Limit) {
    limitRegisters(PTX, *Limit);
  }
  return Error::success();
}

/// Only the manifest vouches for how the kernel reads memory.
static bool mayOverlap(const BitcodeImage &Image,
                       const CompileRequest &Request) {
  std::optional<KernelInfo> Kernel =
      expectedToOptional(Image.kernel(Request.Kernel));
  return Kernel && !Kernel->MayWait && !Request.addsCode();
}

Error runStages(const BitcodeImage &Image, const CompileRequest &Request,
                const Settings &Config, Stage Last, Compilation &Result) {
  const Recipe How = Request.Recipe.value_or(Recipe());
  Expected<Lowered> Code = lower(Image, Request, Last);
  if (!Code)
    return Code.takeError();
  Result.IR = std::move(Code->IR);
  Result.PTX = std::move(Code->PTX);
  Result.Rule = Code->Rule;
  Result.Rule.Overlaps = How.Overlap && mayOverlap(Image, Request) &&
                         awaitPredecessor(Result.PTX, Request.GPU);
  markStreaming(Result.PTX, How.Stream);
  if (Last == Stage::IR || (Last == Stage::PTX && !How.Tighten && !How.Spill))
    return Error::success();

  Expected<Toolkit> Kit = Toolkit::find(Config.CudaPath);
  if (!Kit)
    return Kit.takeError();
  const ModuleInfo &Info = Image.module();
  AssemblyJob Job{Result.PTX,
                  assemblyArch(Info.Target, Request.GPU),
                  Info.Flags.PtxasArgs,
                  needsDeviceRuntime(Result.PTX),
                  {Code->Libraries.begin(), Code->Libraries.end()}};
  if (Request.What == Unit::Kernel)
    Job.PtxasArgs.emplace_back("-v");
  if (Error E =
          fitRegisters(Result.PTX, Job, *Kit,
                       Result.Rule.block(Request.Assumed.Block).product(), How))
    return E;
  if (Last == Stage::PTX)
    return Error::success();
  Job.PTX = Result.PTX;
  std::optional<Assembly> Assembled;
  // A body's check is always linked, which compares the prototypes.
  if (!Job.Libraries.empty() && Request.What != Unit::Body)
    if (std::optional<std::string> Joined = joinPtx(Job.PTX, Code->Libraries)) {
      AssemblyJob Whole{*Joined, Job.Target, Job.PtxasArgs};
      Assembled = expectedToOptional(assemble(Whole, *Kit, Config.Assembler));
      if (Assembled)
        Result.PTX = std::move(*Joined);
    }
  if (!Assembled)
    if (Error E = assemble(Job, *Kit, Config.Assembler).moveInto(Assembled))
      return E;
  if (Request.What == Unit::Kernel && !Assembled->Cubin.empty())
    Result.Uses = readResourceReport(Assembled->Log);
  Result.Cubin = std::move(Assembled->Cubin);
  Result.Assembler = std::move(Assembled->Assembler);
  return Error::success();
}

} // namespace jitspec
