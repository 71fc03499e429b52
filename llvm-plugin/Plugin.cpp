// The entry point for clang and opt. In clang it captures the device module at
// the start of the pipeline. In opt it also offers each step under a name.

#include "ApplyFacts.h"
#include "ApproximateDivision.h"
#include "CheckFacts.h"
#include "DeviceModule.h"
#include "Distinct.h"
#include "EarlyResults.h"
#include "EdgeCases.h"
#include "Embedding.h"
#include "Errors.h"
#include "ExactMath.h"
#include "FileIO.h"
#include "Flatten.h"
#include "Flushing.h"
#include "GpuConversions.h"
#include "Isolate.h"
#include "KernelAttributes.h"
#include "Libdevice.h"
#include "LinkMarker.h"
#include "LoadAhead.h"
#include "LocalStubs.h"
#include "Managed.h"
#include "MemoryFacts.h"
#include "MergeBlocks.h"
#include "MultiplyDivisions.h"
#include "NamedPass.h"
#include "NarrowIndices.h"
#include "OnChip.h"
#include "Parameters.h"
#include "Pipeline.h"
#include "PureMath.h"
#include "PureVirtual.h"
#include "Reciprocals.h"
#include "Regroup.h"
#include "Remarks.h"
#include "RepeatLoops.h"
#include "RoundOnce.h"
#include "ShiftDivisions.h"
#include "SkipZeros.h"
#include "SurfaceReads.h"
#include "Thunks.h"
#include "Unrolling.h"
#include "WideConversions.h"
#include "WrapIntegers.h"
#include "Zigzag.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace jitspec;

static cl::opt<std::string>
    CapturePath("jitspec-capture", cl::value_desc("file"),
                cl::desc("Write the unoptimized device module to this file"));
static cl::opt<bool> Relocatable(
    "jitspec-relocatable",
    cl::desc("Capture the module for a later link, and compile nothing now"));
static cl::opt<bool>
    KeepFunctions("jitspec-keep-functions",
                  cl::desc("Leave external device functions in the SASS"));
static cl::opt<std::string>
    KernelName("jitspec-kernel", cl::value_desc("name"),
               cl::desc("The kernel that the jitspec passes work on"));
static cl::opt<std::string>
    FactsText("jitspec-facts", cl::value_desc("json"), cl::init("{}"),
              cl::desc("The facts that the jitspec passes apply"));

static cl::opt<std::string>
    RecipeName("jitspec-recipe", cl::value_desc("name"), cl::init("merge2"),
               cl::desc("The recipe that the jitspec passes follow"));

/// While a function is visible, the inliner takes its last call for one of
/// many, and the call that remains costs the kernel registers and stack.
static void localizeCallees(Module &M) {
  if (!KeepFunctions)
    internalizeFunctions(
        M, [](const Function &F) { return !F.hasAddressTaken(); });
}

static Error capture(Module &M) {
  if (!Relocatable)
    prepareForEmbedding(M);
  emitRemarks(M, Relocatable);
  if (Error E = writeOutputFile(CapturePath, writeBitcode(M)))
    return E;
  if (!Relocatable) {
    localizeCallees(M);
    return Error::success();
  }
  M.setModuleInlineAsm("");
  return keepOnly(M, {});
}

static void printManifest(const Module &M) {
  Manifest Preview = previewManifest(M);
  for (const VariableInfo &V : Preview.Module.Variables)
    outs() << "variable " << toJsonText(V) << '\n';
  for (const ReplaceableInfo &R : Preview.Module.Replaceables)
    outs() << "replaceable " << toJsonText(R) << '\n';
  for (const KernelInfo &Kernel : Preview.Kernels) {
    KernelInfo Rest = Kernel;
    Rest.Fields.clear();
    outs() << "kernel " << Kernel.Name << ' ' << toJsonText(Rest) << '\n';
    for (const Field &F : Kernel.Fields)
      outs() << "  field " << toJsonText(F) << '\n';
  }
}

static void remarkOnWholeProgram(Module &M) {
  emitRemarks(M, /*Relocatable=*/false);
}

static Error isolateAlone(Module &M, const KernelInfo &Kernel) {
  return isolateKernel(M, Kernel);
}

static void guardMemory(Function &Kernel, const KernelInfo &Info,
                        const Facts &F) {
  MemoryFacts Memory(Kernel, Info, F);
  Memory.foldLoads();
  Memory.copyTables();
  Memory.guard();
}

/// The value that -jitspec-recipe gives \p Member, which \p Example would set.
template <class Field>
static Expected<unsigned> knobValue(Field Recipe::*Member, StringRef Example) {
  Expected<Recipe> How = Recipe::parse(RecipeName);
  if (!How)
    return How.takeError();
  if (!std::invoke(Member, *How))
    return makeError("-jitspec-recipe must have a word such as " + Example);
  return std::invoke(Member, *How);
}

template <Merging How>
static Error mergeAsRecipeSays(Function &Kernel, const Facts &F) {
  Expected<unsigned> Factor = knobValue(&Recipe::Merge, "merge2");
  if (!Factor)
    return Factor.takeError();
  unsigned Jam = cantFail(Recipe::parse(RecipeName)).Jam;
  return mergeBlocks(Kernel, *Factor, F, How, Jam).takeError();
}

static Error regroupAsRecipeSays(Function &Kernel, Facts &F) {
  Expected<unsigned> Threads = knobValue(&Recipe::regroupedThreads, "warps2");
  return Threads ? regroupThreads(Kernel, *Threads, F).takeError()
                 : Threads.takeError();
}

static Error repeatAsRecipeSays(Function &Kernel, const Facts &) {
  Expected<unsigned> Times = knobValue(&Recipe::Repeat, "repeat8");
  if (Times)
    repeatLoops(Kernel, *Times);
  return Times.takeError();
}

namespace {

/// What the options say, worked out from the module as the first pass finds it.
struct Subject {
  KernelInfo Kernel;
  Facts Assumed;

  Error load(const Module &M) {
    if (!Kernel.Name.empty())
      return Error::success();
    Manifest Preview = previewManifest(M);
    auto Found =
        std::ranges::find(Preview.Kernels, KernelName, &KernelInfo::Name);
    if (Found == Preview.Kernels.end())
      return makeError("-jitspec-kernel must name a kernel");
    Expected<Facts> Parsed = fromJsonText<Facts>(FactsText);
    if (!Parsed)
      return withContext("-jitspec-facts", Parsed.takeError());
    Kernel = *Found;
    Assumed = *Parsed;
    return checkFacts(Assumed, Kernel, Preview.Module.Variables);
  }
};

using Step = std::function<Error(Module &)>;

} // namespace

/// Makes a step of a function that cannot fail.
template <class Result, class IR> static Step plain(Result (*Body)(IR &)) {
  return [=](Module &M) {
    if constexpr (std::is_same_v<IR, Function>) {
      for (Function &F : M)
        if (isKernel(F))
          Body(F);
    } else {
      Body(M);
    }
    return Error::success();
  };
}

static StringMap<Step> steps() {
  auto S = std::make_shared<Subject>();
  auto OnKernel = [S](auto Body) -> Step {
    return [=](Module &M) -> Error {
      if (Error E = S->load(M))
        return E;
      Function &F = *M.getFunction(S->Kernel.Name);
      if constexpr (std::is_invocable_v<decltype(Body), Module &, KernelInfo &>)
        return Body(M, S->Kernel);
      else if constexpr (std::is_invocable_r_v<Error, decltype(Body),
                                               Function &, Facts &>)
        return Body(F, S->Assumed);
      else if constexpr (std::is_invocable_v<decltype(Body), Function &,
                                             Facts &>)
        Body(F, S->Assumed);
      else
        Body(F, S->Kernel, S->Assumed);
      return Error::success();
    };
  };
  return {
#define PASS(Name, Body) {Name, Body},
#include "Passes.def"
  };
}

static NamedPass<Module> makePass(StringRef Name, const Step &Body) {
  return {Name, [Body](Module &M) {
            if (Error E = Body(M))
              M.getContext().emitError("jitspec: " + toString(std::move(E)));
            return true;
          }};
}

static void registerPasses(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback([](ModulePassManager &Passes,
                                             OptimizationLevel) {
#define BUILD_PASS(Name, Body) Passes.addPass(makePass(Name, Body));
#include "Passes.def"
    if (!CapturePath.empty())
      Passes.addPass(makePass("jitspec-capture", [](Module &M) {
        return M.getTargetTriple().isNVPTX() ? capture(M) : Error::success();
      }));
  });
  extendPipeline(Builder);
  unrollMoreLoops(Builder);
  Builder.registerOptimizerLastEPCallback([](ModulePassManager &Passes,
                                             OptimizationLevel,
                                             ThinOrFullLTOPhase) {
    Passes.addPass(makePass("jitspec-finish-rounding", plain(finishRounding)));
    Passes.addPass(makePass("jitspec-finish", plain(finishForBackEnd)));
    Passes.addPass(
        makePass("jitspec-early-results", plain(computeResultsEarly)));
  });
  Builder.registerPipelineParsingCallback(
      [Steps = steps()](StringRef Name, ModulePassManager &Passes,
                        ArrayRef<PassBuilder::PipelineElement>) {
        auto Found = Steps.find(Name);
        if (Found != Steps.end())
          Passes.addPass(makePass(Name, Found->second));
        return Found != Steps.end();
      });
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "jitspec", LLVM_VERSION_STRING,
          registerPasses};
}
