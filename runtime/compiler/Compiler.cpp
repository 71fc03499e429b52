// A module may hold thousands of kernels, of which a request wants one. The
// bitcode is loaded lazily, so only the bodies that the unit reaches are read.

#include "Compiler.h"
#include "ApplyFacts.h"
#include "Assembler.h"
#include "DeviceTarget.h"
#include "Errors.h"
#include "Hazards.h"
#include "Isolate.h"
#include "Optimizer.h"
#include "Specializer.h"
#include "llvm/Bitcode/BitcodeReader.h"

using namespace llvm;

namespace jitspec {

static Error buildKernel(DeviceTarget &Target, const BitcodeImage &Image,
                         const CompileRequest &Request) {
  Expected<KernelInfo> Kernel = Image.kernel(Request.Kernel);
  if (!Kernel)
    return Kernel.takeError();
  if (!Kernel->Hazards.empty())
    return makeError("the kernel cannot be compiled on its own: it " +
                     explain(Kernel->Hazards.front()));
  if (Error E = checkFacts(Request.Assumed, *Kernel, Image.module()))
    return E;
  Expected<Recipe> How = Recipe::parse(Request.Recipe);
  if (!How)
    return How.takeError();

  if (Error E = isolateKernel(Target.module(), *Kernel))
    return E;
  if (Request.Assumed.empty() && Request.Recipe.empty())
    optimize(Target);
  else
    specialize(Target, *Kernel, Request.Assumed, *How);
  return bindVariables(Target.module(), *Kernel);
}

static Error buildHome(DeviceTarget &Target, const BitcodeImage &Image,
                       const CompileRequest &Request) {
  if (!Request.Assumed.empty() || !Request.Recipe.empty())
    return makeError("facts and recipes apply to a single kernel only");
  Expected<std::vector<KernelInfo>> Kernels = Image.kernels();
  if (!Kernels)
    return Kernels.takeError();
  Module &M = Target.module();
  if (Error E = keepOnly(M, rootsOf(M, Request.What, *Kernels)))
    return E;
  internalizeFunctions(M);
  optimize(Target);
  return Error::success();
}

static Error runLLVM(const BitcodeImage &Image, const CompileRequest &Request,
                     Stage Last, Compilation &Result) {
  Expected<std::string> Bitcode = decompressBitcode(Image);
  if (!Bitcode)
    return Bitcode.takeError();
  LLVMContext Context;
  Context.setDiscardValueNames(true);
  Expected<std::unique_ptr<Module>> M =
      getLazyBitcodeModule({*Bitcode, "bitcode"}, Context);
  if (!M)
    return withContext("the bitcode is damaged", M.takeError());
  auto Target =
      DeviceTarget::create(**M, Image.module().Target, Image.module().Flags);
  if (!Target)
    return Target.takeError();
  if (Error E = Request.What == Unit::Kernel
                    ? buildKernel(**Target, Image, Request)
                    : buildHome(**Target, Image, Request))
    return E;
  raw_string_ostream(Result.IR) << **M;
  if (Last == Stage::IR)
    return Error::success();
  return (*Target)->emitPTX().moveInto(Result.PTX);
}

Expected<Compilation> compile(const BitcodeImage &Image,
                              const CompileRequest &Request,
                              const Settings &Config, Stage Last) {
  const ModuleInfo &Info = Image.module();
  if (!compilesFor(Info.Target, Request.GPU))
    return makeError("bitcode for " + Info.Target.str() + " cannot run on " +
                     Request.GPU.str());
  Compilation Result;
  if (Error E = runLLVM(Image, Request, Last, Result))
    return E;
  if (Last != Stage::Cubin)
    return Result;

  Expected<Toolkit> Kit = Toolkit::find(Config.CudaPath);
  if (!Kit)
    return Kit.takeError();
  Expected<Assembly> Assembled =
      assemble({Result.PTX, assemblyArch(Info.Target, Request.GPU),
                Info.Flags.PtxasArgs, needsDeviceRuntime(Result.PTX)},
               *Kit, Config.Assembler);
  if (!Assembled)
    return Assembled.takeError();
  Result.Cubin = std::move(Assembled->Cubin);
  Result.Assembler = std::move(Assembled->Assembler);
  return Result;
}

} // namespace jitspec
