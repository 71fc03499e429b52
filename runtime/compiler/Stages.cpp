#include "Stages.h"
#include "Assembler.h"
#include "JoinPtx.h"
#include "Lowering.h"
#include "Registers.h"
#include "ResourceReport.h"

using namespace llvm;

namespace jitspec {

/// Where no assembler reports the registers, the PTX stays as it is.
static Error tighten(std::string &PTX, const AssemblyJob &Job,
                     const Toolkit &Kit, Extent Block, unsigned Steps) {
  unsigned Threads = Block.X * Block.Y * Block.Z;
  if (!Steps || !Threads || !Job.Libraries.empty())
    return Error::success();
  Expected<Assembly> Trial = assemble(Job, Kit, AssemblerChoice::Auto);
  if (!Trial)
    return Trial.takeError();
  std::optional<unsigned> Used, Limit;
  if (std::optional<Resources> Uses = readResourceReport(Trial->Log))
    Used = Uses->Registers;
  while (Steps-- && Used && (Used = tighterLimit(*Used, Threads)))
    Limit = Used;
  if (Limit)
    limitRegisters(PTX, *Limit);
  return Error::success();
}

Error runStages(const BitcodeImage &Image, const CompileRequest &Request,
                const Settings &Config, Stage Last, Compilation &Result) {
  unsigned Tighten = Request.Recipe ? Request.Recipe->Tighten : 0;
  Expected<Lowered> Code = lower(Image, Request, Last);
  if (!Code)
    return Code.takeError();
  Result.IR = std::move(Code->IR);
  Result.PTX = std::move(Code->PTX);
  Result.Rule = Code->Rule;
  if (Last == Stage::IR || (Last == Stage::PTX && !Tighten))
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
  if (Error E = tighten(Result.PTX, Job, *Kit, Request.Assumed.Block, Tighten))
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
