// Facts can be folded early, into code that has only been simplified, or late,
// into code that has been optimized in full. Neither wins everywhere: constants
// steer unrolling, for better or worse. Either way the kernel has first been
// through the steps in which the SASS may have made use of signed overflow.
// Fields of by-value parameters and cells of memory come to light only as the
// kernel is unrolled, so they are folded from within the pipeline.

#include "Specialize.h"
#include "ApplyFacts.h"
#include "DeviceModule.h"
#include "DeviceTarget.h"
#include "Distinct.h"
#include "EdgeCases.h"
#include "Errors.h"
#include "ExactMath.h"
#include "Flushing.h"
#include "LoadAhead.h"
#include "MemoryFacts.h"
#include "MergeBlocks.h"
#include "Mergeable.h"
#include "MultiplyDivisions.h"
#include "NarrowIndices.h"
#include "OnChip.h"
#include "Optimizer.h"
#include "Parameters.h"
#include "Reciprocals.h"
#include "Regroup.h"
#include "RepeatLoops.h"
#include "RoundOnce.h"
#include "ShiftDivisions.h"
#include "SkipZeros.h"
#include "SoleCalls.h"
#include "WrapIntegers.h"
#include "Zigzag.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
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
  if (!Threads || !(How.Bounds || How.Roomy || How.Spill) ||
      managesRegisters(*Kernel.getParent()))
    return;
  if (!Kernel.hasFnAttribute("nvvm.maxntid") &&
      !Kernel.hasFnAttribute("nvvm.reqntid"))
    Kernel.addFnAttr("nvvm.maxntid", std::to_string(Threads));
  if (How.Roomy && !Kernel.hasFnAttribute("nvvm.minctasm"))
    Kernel.addFnAttr("nvvm.minctasm", "1");
}

/// Powers of one base share its logarithm, once the \p Library is inlined too.
/// Its paths for rare arguments stay calls.
static void inlineEverything(Module &M, bool Library) {
  for (Function &F : M)
    if (!F.isDeclaration() && !isKernel(F) && !F.hasOptNone() &&
        (!isLibdevice(F) || (Library && !F.getName().contains("slowpath"))))
      forceInline(F);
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

static bool growsStack(Module &M) {
  CallGraph Calls(M);
  for (auto Component = scc_begin(&Calls); !Component.isAtEnd(); ++Component)
    if (Component.hasCycle())
      return true;
  return any_of(M, [](const Function &F) {
    return any_of(instructions(F), [](const Instruction &I) {
      return isa<AllocaInst>(I) && !isa<Constant>(I.getOperand(0));
    });
  });
}

static bool settleParameters(Function &Kernel) {
  bool Forwarded = forwardParameterCopies(Kernel);
  return copyChangedParameters(Kernel) || Forwarded;
}

/// Makes of the kernel code that means the same whatever becomes known.
static void prepare(DeviceTarget &Target, const Recipe &How,
                    const CodegenFlags &Flags) {
  Module &M = Target.module();
  bool Shields = !roundsOnce(M) && Flags.FpContract == "off";
  optimize(Target, {.AfterInlining = settleParameters,
                    .OnlySimplify = !How.Late && !Shields});
  if (Shields)
    shieldApproximations(M);
  if (roundsOnce(M))
    for_each(M, markAllFlushes);
  wrapIntegers(M);
  defineEdgeCases(M);
}

static Error merge(DeviceTarget &Target, Function &Entry, Function *Slow,
                   const Recipe &How, const Facts &F, LaunchRule &Rule) {
  // The optimizer may have left no proof that all threads meet at a barrier.
  if (!isMergeable(Entry) || (Slow && !isMergeable(*Slow)))
    return Error::success();
  Expected<LaunchRule> Merged = mergeBlocks(
      Entry, How.Merge, F, How.Wide ? Merging::Wide : Merging::Plain, How.Jam);
  if (Merged && Slow)
    Merged = mergeBlocks(*Slow, How.Merge, F, Merging::Rolled, How.Jam);
  if (!Merged)
    return Merged.takeError();
  Rule.MergedBlocks = Merged->MergedBlocks;
  // Before GVN ties each copy's loads to the stores of the one before.
  optimize(Target, {.Peephole = overlapMergedLoads});
  overlapMergedLoads(Entry);
  return Error::success();
}

Expected<LaunchRule> specialize(DeviceTarget &Target, const KernelInfo &Kernel,
                                const CompileRequest &Request,
                                const CodegenFlags &Flags) {
  const Recipe How = Request.Recipe.value_or(Recipe());
  Module &M = Target.module();
  Function &Entry = *M.getFunction(Kernel.Name);
  Facts F = Request.Assumed;

  auto Merges = [&] {
    return How.Merge && std::max({F.Grid.X, F.Grid.Y, F.Grid.Z}) >= How.Merge;
  };
  unsigned Regrouped = How.fittedTo(Kernel, F).regroupedThreads();
  if (Merges() || Regrouped || How.Inline)
    inlineEverything(M, How.Inline && roundsOnce(M));
  prepare(Target, How, Flags);

  applyFacts(Entry, F);
  foldFields(Entry, F);
  LaunchRule Rule;
  if (Regrouped)
    if (Error E = regroupThreads(Entry, Regrouped, F).moveInto(Rule))
      return E;
  if (!capsRegisters(Entry, Flags))
    boundBlock(Entry, F.Block, How);
  if (Error E = setOptions(Target, How))
    return E;
  MemoryFacts Memory(Entry, Kernel, F);
  auto Fold = [&](Function &Body) {
    bool Changed = foldFields(Body, F);
    if (&Body != &Entry)
      return Changed;
    Changed |= Memory.foldLoads();
    return (F.Distinct && Memory.keepsDistinct() &&
            applyDistinct(Body, Kernel, F)) ||
           Changed;
  };
  auto Repeat = [&](Function &Body) {
    return How.Repeat && &Body == &Entry && repeatLoops(Body, How.Repeat);
  };
  optimize(Target,
           {settleParameters, Fold, Repeat, /*UnrollBoundedLoops=*/true});
  Memory.copyTables();
  if (How.Shifts)
    shiftDivisions(Entry);
  if (Merges())
    if (Error E = merge(Target, Entry, Memory.slowCode(), How, F, Rule))
      return E;
  if (How.OnChip)
    keepArraysOnChip(Entry, F);
  if (How.Ahead)
    loadAhead(Entry);
  if (How.Reciprocals)
    useReciprocals(Entry);
  if (How.Zeros)
    for_each(M, skipZeros);
  if (How.Narrow)
    narrowIndices(Entry);
  if (How.Multiply)
    multiplyDivisions(Entry);
  Memory.guard();
  if (How.fittedTo(Kernel, F).Zigzag && !Request.addsCode())
    Rule.Steered = zigzagBlocks(M);
  Rule.GrowsStack = growsStack(M);
  return Rule;
}

} // namespace jitspec
