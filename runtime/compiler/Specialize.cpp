// Facts can be folded early, into the code as clang wrote it, or late, into
// code that has been optimized once. Neither wins everywhere: constants steer
// inlining and unrolling, for better or worse. Fields of by-value parameters
// come to light only as the kernel is inlined and unrolled, so they are folded
// from within the pipeline.

#include "Specialize.h"
#include "ApplyFacts.h"
#include "DeviceModule.h"
#include "DeviceTarget.h"
#include "Distinct.h"
#include "EdgeCases.h"
#include "Errors.h"
#include "ExactMath.h"
#include "MergeBlocks.h"
#include "Optimizer.h"
#include "Parameters.h"

#include "ShiftDivisions.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace jitspec {

/// A kernel that moves registers between its warps waits for them for ever if
/// the block is given too few.
static bool managesRegisters(const Module &M) {
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallInst>(&I)) {
        const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand());
        if ((Asm ? Asm->getAsmString() : Call->getCalledOperand()->getName())
                .contains("setmaxnreg"))
          return true;
      }
  return false;
}

/// Once ptxas knows the block size, it ignores such a cap.
static bool capsRegisters(const Function &Kernel, const CodegenFlags &Flags) {
  return Kernel.hasFnAttribute("nvvm.maxnreg") ||
         any_of(Flags.PtxasArgs,
                [](StringRef Arg) { return Arg.contains("maxrregcount"); });
}

/// The program's own bounds stay: the launch rules depend on them.
static void boundBlock(Function &Kernel, Extent Block, const Recipe &How) {
  unsigned Threads = Block.X * Block.Y * Block.Z;
  if (!Threads || !(How.Bounds || How.Roomy) ||
      managesRegisters(*Kernel.getParent()))
    return;
  if (!Kernel.hasFnAttribute("nvvm.maxntid") &&
      !Kernel.hasFnAttribute("nvvm.reqntid"))
    Kernel.addFnAttr("nvvm.maxntid", std::to_string(Threads));
  if (How.Roomy && !Kernel.hasFnAttribute("nvvm.minctasm"))
    Kernel.addFnAttr("nvvm.minctasm", "1");
}

static void inlineEverything(Module &M) {
  for (Function &F : M)
    if (!F.isDeclaration() && !isKernel(F) && !isLibdevice(F) &&
        !F.hasOptNone()) {
      F.removeFnAttr(Attribute::NoInline);
      F.addFnAttr(Attribute::AlwaysInline);
    }
}

static Error setOptions(DeviceTarget &Target, const Recipe &How) {
  // Keeps a 32-bit index times a size, plus a base, in one instruction.
  SmallVector<StringRef> Options{"nvptx-mad-wide-opt"};
  if (How.Unroll)
    Options.push_back("unroll-threshold=2000");
  if (How.Partial)
    Options.push_back("unroll-partial-threshold=600");
  for (StringRef Option : Options)
    if (Error E = Target.setOption(Option))
      return E;
  return Error::success();
}

Expected<LaunchRule> specialize(DeviceTarget &Target, const KernelInfo &Kernel,
                                const CompileRequest &Request,
                                const CodegenFlags &Flags) {
  const Recipe How = Request.Recipe.value_or(Recipe());
  Function &Entry = *Target.module().getFunction(Kernel.Name);
  const Facts &F = Request.Assumed;
  bool Exact = Flags.FpContract == "off";

  bool Merges =
      How.Merge && std::max({F.Grid.X, F.Grid.Y, F.Grid.Z}) >= How.Merge;
  if (Merges)
    inlineEverything(Target.module());

  OptimizerHooks Hooks;
  Hooks.AfterInlining = [](Function &Body) {
    bool Forwarded = forwardParameterCopies(Body);
    return copyChangedParameters(Body) || Forwarded;
  };
  if (How.Late || Exact)
    optimize(Target, Hooks);
  if (Exact)
    shieldApproximations(Target.module());

  defineEdgeCases(Target.module());
  applyFacts(Entry, F);
  if (!capsRegisters(Entry, Flags))
    boundBlock(Entry, F.Block, How);
  if (Error E = setOptions(Target, How))
    return E;
  Hooks.UnrollBoundedLoops = true;
  Hooks.Peephole = [&](Function &Body) {
    bool Folded = foldFields(Body, F);
    return (F.Distinct && applyDistinct(Body, Kernel)) || Folded;
  };
  optimize(Target, Hooks);

  if (How.Shifts)
    shiftDivisions(Entry);
  if (!Merges)
    return LaunchRule();
  Expected<LaunchRule> Rule = mergeBlocks(Entry, How.Merge, F.Grid);
  if (Rule) {
    // Before GVN ties each copy's loads to the stores of the one before.
    optimize(Target, {.Peephole = overlapMergedLoads});
    overlapMergedLoads(Entry);
  }
  return Rule;
}

} // namespace jitspec
