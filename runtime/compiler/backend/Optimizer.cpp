#include "Optimizer.h"
#include "Backend.h"
#include "DeviceModule.h"
#include "DeviceTarget.h"
#include "NamedPass.h"
#include "Pipeline.h"
#include "RoundOnce.h"
#include "Unrolling.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar/CorrelatedValuePropagation.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Scalar/LowerConstantIntrinsics.h"
#include "llvm/Transforms/Scalar/SROA.h"

using namespace llvm;

namespace jitspec {

static NamedPass<Function> onKernels(StringRef Name,
                                     std::function<bool(Function &)> Body) {
  return {Name, [Body = std::move(Body)](Function &F) {
            return isKernel(F) && !F.hasOptNone() && Body(F);
          }};
}

static void addHooks(PassBuilder &Builder, const OptimizerHooks &Hooks) {
  if (Hooks.AfterInlining)
    Builder.registerCGSCCOptimizerLateEPCallback(
        [&](CGSCCPassManager &Passes, OptimizationLevel) {
          FunctionPassManager Steps;
          Steps.addPass(SROAPass(SROAOptions::ModifyCFG));
          Steps.addPass(onKernels("jitspec-inlined", Hooks.AfterInlining));
          Passes.addPass(createCGSCCToFunctionPassAdaptor(std::move(Steps)));
        });
  if (Hooks.UnrollBoundedLoops)
    Builder.registerScalarOptimizerLateEPCallback(
        [](FunctionPassManager &Passes, OptimizationLevel Level) {
          Passes.addPass(LoopUnrollPass(
              LoopUnrollOptions(static_cast<int>(Level.getSpeedupLevel()))
                  .setPartial(false)
                  .setPeeling(false)
                  .setRuntime(false)
                  .setUpperBound(true)));
          Passes.addPass(CorrelatedValuePropagationPass());
        });
  if (Hooks.BeforeRepeating)
    Builder.registerVectorizerStartEPCallback(
        [&](FunctionPassManager &Passes, OptimizationLevel) {
          Passes.addPass(onKernels("jitspec-repeat", Hooks.BeforeRepeating));
        });
  if (Hooks.Peephole)
    Builder.registerPeepholeEPCallback(
        [&](FunctionPassManager &Passes, OptimizationLevel) {
          Passes.addPass(onKernels("jitspec-peephole", Hooks.Peephole));
        });
}

void optimize(DeviceTarget &Target, const OptimizerHooks &Hooks) {
  unsigned Level = Target.optLevel();
  PipelineTuningOptions Tuning;
  Tuning.LoopUnrolling = Tuning.LoopInterleaving = Level > 1;
  Tuning.LoopVectorization = Tuning.SLPVectorization = Level > 1;
  Tuning.CallGraphProfile = false;

  PassInstrumentationCallbacks Callbacks;
  OptNoneInstrumentation OptNone(/*DebugLogging=*/false);
  OptNone.registerCallbacks(Callbacks);
  PassBuilder Builder(&Target.machine(), Tuning, std::nullopt, &Callbacks);
  extendPipeline(Builder);
  addHooks(Builder, Hooks);
  unrollMoreLoops(Builder);

  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  const std::array Levels{OptimizationLevel::O0, OptimizationLevel::O1,
                          OptimizationLevel::O2, OptimizationLevel::O3};
  ModulePassManager Passes;
  if (Hooks.OnlySimplify && Level) {
    Builder.invokePipelineStartEPCallbacks(Passes, Levels[Level]);
    Passes.addPass(Builder.buildModuleSimplificationPipeline(
        Levels[Level], ThinOrFullLTOPhase::None));
    // Else __builtin_constant_p would tell a variant from the SASS.
    Passes.addPass(
        createModuleToFunctionPassAdaptor(LowerConstantIntrinsicsPass()));
  } else {
    Passes = Builder.buildPerModuleDefaultPipeline(Levels[Level]);
  }
  Passes.run(Target.module(), Modules);
}

Expected<std::string> optimizeAndEmitPTX(Module &M, Arch Target,
                                         const CodegenFlags &Flags,
                                         bool IsWhole) {
  auto Device = DeviceTarget::create(M, Target, Flags);
  if (!Device)
    return Device.takeError();
  if (IsWhole)
    internalizeFunctions(M);
  optimize(**Device);
  finishRounding(M);
  return (*Device)->emitPTX();
}

} // namespace jitspec
