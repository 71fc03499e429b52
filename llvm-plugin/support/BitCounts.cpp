#include "BitCounts.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/LoopIdiomRecognize.h"

using namespace llvm;

namespace jitspec {

/// Keeps the other idioms, and their costs, to the real target.
static bool clearsLowestBit(Instruction &I) {
  using namespace PatternMatch;
  Value *Bits = nullptr;
  return match(&I,
               m_c_And(m_Value(Bits), m_Add(m_Deferred(Bits), m_AllOnes())));
}

namespace {

struct CountingTarget : TargetTransformInfoImplCRTPBase<CountingTarget> {
  explicit CountingTarget(const DataLayout &Layout)
      : TargetTransformInfoImplCRTPBase(Layout) {}

  TTI::PopcntSupportKind getPopcntSupport(unsigned) const override {
    return TTI::PSK_FastHardware;
  }
};

struct BitCounts : PassInfoMixin<BitCounts> {
  static PreservedAnalyses run(Loop &L, LoopAnalysisManager &Analyses,
                               LoopStandardAnalysisResults &Known,
                               LPMUpdater &Updater) {
    BasicBlock &Body = *L.getHeader();
    if (!Body.getModule()->getTargetTriple().isNVPTX() ||
        none_of(Body, clearsLowestBit))
      return PreservedAnalyses::all();
    TargetTransformInfo Target(
        std::make_unique<CountingTarget>(Body.getDataLayout()));
    LoopStandardAnalysisResults Counting{Known.AA, Known.AC,  Known.DT,
                                         Known.LI, Known.SE,  Known.TLI,
                                         Target,   Known.MSSA};
    return LoopIdiomRecognizePass().run(L, Analyses, Counting, Updater);
  }
};

} // namespace

void recognizeBitCounts(PassBuilder &Builder) {
  Builder.registerLateLoopOptimizationsEPCallback(
      [](LoopPassManager &Passes, OptimizationLevel) {
        Passes.addPass(BitCounts());
      });
}

} // namespace jitspec
