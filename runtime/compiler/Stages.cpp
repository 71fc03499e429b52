#include "Stages.h"
#include "Assembler.h"
#include "JoinPtx.h"
#include "Lowering.h"
#include "Recipe.h"
#include "Registers.h"

using namespace llvm;

namespace jitspec {

/// Where no assembler reports the registers, the PTX stays as it is.
static Error tighten(std::string &PTX, AssemblyJob Job, const Toolkit &Kit,
                     Extent Block, unsigned Steps) {
  unsigned Threads = Block.X * Block.Y * Block.Z;
  if (!Steps || !Threads || !Job.Libraries.empty())
    return Error::success();
  Job.PtxasArgs.emplace_back("-v");
  Expected<Assembly> Trial = assemble(Job, Kit, AssemblerChoice::Auto);
  if (!Trial)
    return Trial.takeError();
  std::optional<unsigned> Used = registersUsed(Trial->Log), Limit;
  while (Steps-- && Used && (Used = tighterLimit(*Used, Threads)))
    Limit = Used;
  if (Limit)
    limitRegisters(PTX, *Limit);
  return Error::success();
}

Error runStages(const BitcodeImage &Image, const CompileRequest &Request,
                const Settings &Config, Stage Last, Compilation &Result) {
  Expected<Recipe> How = Recipe::parse(Request.Recipe);
  if (!How)
    return How.takeError();
  Expected<Lowered> Code = lower(Image, Request, Last);
  if (!Code)
    return Code.takeError();
  Result.IR = std::move(Code->IR);
  Result.PTX = std::move(Code->PTX);
  if (Last == Stage::IR || (Last == Stage::PTX && !How->Tighten))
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
  if (Error E =
          tighten(Result.PTX, Job, *Kit, Request.Assumed.Block, How->Tighten))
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
  Result.Cubin = std::move(Assembled->Cubin);
  Result.Assembler = std::move(Assembled->Assembler);
  return Error::success();
}

} // namespace jitspec
