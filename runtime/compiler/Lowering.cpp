// A module may hold thousands of kernels, of which a request wants one. The
// bitcode is loaded lazily, so only the bodies that the unit reaches are read.

#include "Lowering.h"
#include "BodyLinker.h"
#include "CheckFacts.h"
#include "Decompress.h"
#include "DeviceTarget.h"
#include "Embedding.h"
#include "Errors.h"
#include "Hazards.h"
#include "ImageBuilder.h"
#include "Isolate.h"
#include "Optimizer.h"
#include "RoundOnce.h"
#include "Specialize.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace jitspec {
namespace {

struct LoadedImage {
  std::string Bitcode;
  LLVMContext Context;
  std::unique_ptr<Module> M;

  Error load(const BitcodeImage &Image) {
    if (Error E = Image.checkLlvmVersion())
      return E;
    if (Error E = decompressBitcode(Image).moveInto(Bitcode))
      return E;
    Context.setDiscardValueNames(true);
    return withContext(
        "the bitcode is damaged",
        getLazyBitcodeModule({Bitcode, "bitcode"}, Context).moveInto(M));
  }
};

} // namespace

/// Adds a kernel that calls \p Callee with arguments that nothing can foresee.
static KernelInfo addProbe(Module &M, Function *Callee) {
  IRBuilder<> Builder(M.getContext());
  Function *Probe = Function::Create(
      FunctionType::get(Builder.getVoidTy(), {Builder.getPtrTy()}, false),
      GlobalValue::ExternalLinkage, "__jitspec_probe", M);
  Probe->setCallingConv(CallingConv::PTX_Kernel);
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Probe));
  if (Callee) {
    SmallVector<Value *> Arguments;
    for (Type *T : Callee->getFunctionType()->params())
      Arguments.push_back(Builder.CreateLoad(T, Probe->getArg(0)));
    Builder.CreateCall(Callee, Arguments)
        ->setAttributes(
            Callee->getAttributes().removeFnAttributes(M.getContext()));
  }
  Builder.CreateRetVoid();
  return {.Name = Probe->getName().str()};
}

static Expected<KernelInfo> findKernel(const BitcodeImage &Image,
                                       const CompileRequest &Request) {
  Expected<KernelInfo> Kernel = Image.kernel(Request.Kernel);
  if (!Kernel)
    return Kernel;
  if (!Request.Callees.empty() && Kernel->CalledPointers.empty())
    return makeError("the kernel has no function pointer that it only calls");
  if (!Kernel->Hazards.empty() && Request.Callees.empty())
    return makeError("the kernel cannot be compiled on its own: it " +
                     explain(Kernel->Hazards.front()));
  return Kernel;
}

static Error buildKernel(DeviceTarget &Target, const BitcodeImage &Image,
                         const CompileRequest &Request, Lowered &Result) {
  Module &M = Target.module();
  Expected<KernelInfo> Kernel =
      Request.What == Unit::Body
          ? addProbe(M, M.getFunction(Request.Bodies.front().Replaces))
          : findKernel(Image, Request);
  if (!Kernel)
    return Kernel.takeError();
  if (Request.addsCode()) {
    // What the manifest proved of the kernel's accesses no longer holds.
    Kernel->Touched = {};
    Kernel->Cells.clear();
    Kernel->Variables = Image.module().variableNames();
  }
  if (Error E = checkFacts(Request.Assumed, *Kernel, Image.module().Variables))
    return E;

  BodyLinker Linker(M, Image.module(), Request.GPU);
  if (Error E = Linker.isolate(*Kernel, Request))
    return E;
  Result.Libraries = Linker.takeLibraries();
  if (!Request.Bodies.empty() && roundsOnce(M))
    roundOnce(M);
  if (Request.isGeneric())
    optimize(Target);
  else if (Error E = specialize(Target, *Kernel, Request, Image.module().Flags)
                         .moveInto(Result.Rule))
    return E;
  finishRounding(M);
  return bindVariables(M, *Kernel);
}

static Error buildHome(DeviceTarget &Target, const BitcodeImage &Image,
                       const CompileRequest &Request) {
  if (!Request.isGeneric() || Request.addsCode())
    return makeError("facts, recipes and bodies apply to a single kernel only");
  Expected<std::vector<KernelInfo>> Kernels = Image.kernels();
  if (!Kernels)
    return Kernels.takeError();
  Module &M = Target.module();
  if (Error E = keepOnly(M, rootsOf(M, Request.What, *Kernels)))
    return E;
  internalizeFunctions(M);
  optimize(Target);
  finishRounding(M);
  return Error::success();
}

Expected<Lowered> lower(const BitcodeImage &Image,
                        const CompileRequest &Request, Stage Last) {
  LoadedImage Loaded;
  if (Error E = Loaded.load(Image))
    return E;
  auto Target = DeviceTarget::create(*Loaded.M, Image.module().Target,
                                     Image.module().Flags);
  if (!Target)
    return Target.takeError();
  Lowered Result;
  if (Error E = Request.What == Unit::Home || Request.What == Unit::Module
                    ? buildHome(**Target, Image, Request)
                    : buildKernel(**Target, Image, Request, Result))
    return E;
  // A nest of loops can grow to what ptxas needs minutes for.
  constexpr unsigned MostUnrolled = 20'000;
  if (Request.Recipe && Request.Recipe->Unroll &&
      Loaded.M->getInstructionCount() > MostUnrolled) {
    CompileRequest Rolled = Request;
    Rolled.Recipe->Unroll = 0;
    Target->reset(); // It holds the options that the recipe has set.
    return lower(Image, Rolled, Last);
  }
  raw_string_ostream(Result.IR) << *Loaded.M;
  if (Last != Stage::IR)
    if (Error E = (*Target)->emitPTX().moveInto(Result.PTX))
      return E;
  return Result;
}

Expected<std::string> narrowImage(const BitcodeImage &Image,
                                  ArrayRef<std::string> Kernels) {
  LoadedImage Loaded;
  if (Error E = Loaded.load(Image))
    return E;
  Manifest Narrow{Image.module()};
  SmallVector<GlobalValue *> Roots;
  for (const std::string &Name : Kernels) {
    if (Error E = Image.kernel(Name).moveInto(Narrow.Kernels.emplace_back()))
      return E;
    if (Function *Kernel = Loaded.M->getFunction(Name))
      Roots.push_back(Kernel);
  }
  if (Error E = keepOnly(*Loaded.M, Roots))
    return E;
  return BitcodeImage::write(
      Narrow, compressBitcode(writeBitcode(*Loaded.M), /*Quickly=*/true));
}

Expected<bool> flushesDenormals(const BitcodeImage &Image) {
  LoadedImage Loaded;
  if (Error E = Loaded.load(Image))
    return E;
  auto *Flag = mdconst::dyn_extract_or_null<ConstantInt>(
      Loaded.M->getModuleFlag("nvvm-reflect-ftz"));
  return Flag && !Flag->isZero();
}

} // namespace jitspec
