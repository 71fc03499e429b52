#include "Unrolling.h"
#include "NamedPass.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

static cl::opt<bool>
    Enabled("jitspec-unroll-more",
            cl::desc("Unroll short loops, and those over local arrays"));

namespace jitspec {

/// Marks a loop that LLVM has repeated, and ptxas is to repeat further.
static constexpr StringLiteral ForAssembler = "jitspec.loop.short";

/// A pragma, or a recipe, has the last word.
static bool isOursToUnroll(const Loop &L) {
  return Enabled && L.getHeader()->getModule()->getTargetTriple().isNVPTX() &&
         hasUnrollTransformation(&L) == TM_Unspecified;
}

static void addProperty(Loop &L, MDNode *Property) {
  L.setLoopID(makePostTransformationMetadata(L.getHeader()->getContext(),
                                             L.getLoopID(), {}, Property));
}

static MDNode *property(LLVMContext &Context, StringRef Name,
                        Metadata *Value = nullptr) {
  Metadata *Parts[] = {MDString::get(Context, Name), Value};
  return MDNode::get(Context, ArrayRef(Parts, Value ? 2 : 1));
}

/// Whether \p I would reach a fixed place in a local array, once unrolled.
static bool walksLocalArray(Instruction &I, const Loop &L,
                            ScalarEvolution &Evolution) {
  Value *Pointer = getLoadStorePointerOperand(&I);
  if (!Pointer || !isa<AllocaInst>(getUnderlyingObject(Pointer)))
    return false;
  const auto *Offset = dyn_cast<SCEVAddRecExpr>(
      Evolution.removePointerBase(Evolution.getSCEV(Pointer)));
  return Offset && Offset->getLoop() == &L &&
         all_of(Offset->operands(), IsaPred<SCEVConstant>);
}

/// Nothing is left of such an access or address once the array is in registers.
static bool reachesLocalArray(const Instruction &I) {
  const Value *Pointer = getPointerOperand(&I);
  return Pointer && isa<AllocaInst>(getUnderlyingObject(Pointer));
}

namespace {

struct LocalArrayLoops : PassInfoMixin<LocalArrayLoops> {
  static PreservedAnalyses run(Loop &L, LoopAnalysisManager &,
                               LoopStandardAnalysisResults &Known,
                               LPMUpdater &) {
    // A longer array would take too many registers.
    constexpr unsigned MostTrips = 16, MostInstructions = 1200;
    unsigned Trips =
        isOursToUnroll(L) ? Known.SE.getSmallConstantTripCount(&L) : 0;
    if (!Trips || Trips > MostTrips)
      return PreservedAnalyses::all();
    size_t Size = 0;
    bool Walks = false;
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block) {
        Size += !reachesLocalArray(I);
        Walks |= walksLocalArray(I, L, Known.SE);
      }
    if (Walks && Size * Trips <= MostInstructions)
      addProperty(
          L, property(L.getHeader()->getContext(), "llvm.loop.unroll.full"));
    return PreservedAnalyses::all();
  }
};

} // namespace

static bool isShortAndLoads(const Loop &L) {
  constexpr int MostInstructions = 8;
  const BasicBlock &Body = *L.getHeader();
  auto Computes = [](const Instruction &I) {
    return !isa<PHINode, GetElementPtrInst, BranchInst, ZExtInst, SExtInst,
                TruncInst, AddrSpaceCastInst>(I);
  };
  auto IsPlain = [](const Instruction &I) {
    return !I.isAtomic() && !I.isVolatile() && !I.isIntDivRem() &&
           I.getOpcode() != Instruction::FDiv &&
           (!isa<CallBase>(I) ||
            (isa<IntrinsicInst>(I) && isSafeToSpeculativelyExecute(&I)));
  };
  // A loop over a local array has too few trips.
  auto Loads = [](const Instruction &I) {
    return isa<LoadInst>(I) &&
           !isa<AllocaInst>(getUnderlyingObject(I.getOperand(0)));
  };
  return L.getNumBlocks() == 1 && all_of(Body, IsPlain) &&
         any_of(Body, Loads) && count_if(Body, Computes) <= MostInstructions;
}

/// Nothing if counting the trips would take a division.
static std::optional<unsigned> copiesOf(const Loop &L,
                                        ScalarEvolution &Evolution) {
  constexpr unsigned IfCounted = 32, Else = 4;
  const SCEV *Trips = Evolution.getBackedgeTakenCount(&L);
  if (isa<SCEVCouldNotCompute>(Trips) ||
      SCEVExprContains(Trips, [](const SCEV *Part) {
        const auto *Division = dyn_cast<SCEVUDivExpr>(Part);
        return Division && !isa<SCEVConstant>(Division->getRHS());
      }))
    return std::nullopt;
  if (!isa<SCEVConstant>(Trips))
    return Evolution.getSmallConstantMaxTripCount(&L) - 1 < IfCounted
               ? std::nullopt
               : std::optional(Else);
  unsigned Count = Evolution.getSmallConstantTripCount(&L);
  return Count >= 4 * IfCounted ? std::optional(IfCounted) : std::nullopt;
}

namespace {

struct ShortLoops : PassInfoMixin<ShortLoops> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    if (!Enabled)
      return PreservedAnalyses::all();
    LLVMContext &Context = F.getContext();
    for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
      std::optional<unsigned> Copies;
      if (isOursToUnroll(*L) && isShortAndLoads(*L))
        Copies = copiesOf(*L, Analyses.getResult<ScalarEvolutionAnalysis>(F));
      if (!Copies)
        continue;
      addStringMetadataToLoop(L, "llvm.loop.unroll.count", *Copies);
      // Without a follow-up, ptxas would be told to leave the loop alone.
      addProperty(*L, property(Context, "llvm.loop.unroll.followup_unrolled",
                               property(Context, ForAssembler)));
    }
    return PreservedAnalyses::all();
  }
};

} // namespace

/// ptxas repeats a loop that goes on while its counter differs from a limit,
/// but not one that ends when they are equal, which is LLVM's canonical form.
static bool invertExits(Function &F) {
  if (!Enabled)
    return false;
  bool Changed = false;
  for (BasicBlock &Block : F) {
    auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    MDNode *ID = Branch ? Branch->getMetadata(LLVMContext::MD_loop) : nullptr;
    if (!ID || !findOptionMDForLoopID(ID, ForAssembler) ||
        !Branch->isConditional() || Branch->getSuccessor(1) != &Block)
      continue;
    if (auto *Test = dyn_cast<ICmpInst>(Branch->getCondition());
        Test && Test->hasOneUse()) {
      Test->setPredicate(Test->getInversePredicate());
      Branch->swapSuccessors();
      Changed = true;
    }
  }
  return Changed;
}

void unrollMoreLoops(PassBuilder &Builder) {
  Builder.registerLateLoopOptimizationsEPCallback(
      [](LoopPassManager &Passes, OptimizationLevel) {
        Passes.addPass(LocalArrayLoops());
      });
  Builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(ShortLoops());
      });
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(createModuleToFunctionPassAdaptor(
            NamedPass<Function>{"jitspec-invert-exits", invertExits}));
      });
}

} // namespace jitspec
