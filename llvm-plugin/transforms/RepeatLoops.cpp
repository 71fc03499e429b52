// LLVM and ptxas unroll a loop a few times, to save its branch. A kernel with
// few threads needs many more copies, to have enough loads in flight, and one
// that is short of registers needs none.

#include "RepeatLoops.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace jitspec {

/// Of all the copies of one loop. More would not fit the instruction cache.
static constexpr size_t MostInstructions = 2048;

bool repeatLoops(Function &Kernel, unsigned Times) {
  DominatorTree Before(Kernel);
  LoopInfo Loops(Before);
  for (Loop *L : Loops.getLoopsInPreorder()) {
    if (!L->isInnermost())
      continue;
    size_t Size = 0;
    for (const BasicBlock *Block : L->blocks())
      Size += Block->sizeWithoutDebug();
    auto Count = static_cast<unsigned>(
        std::min<size_t>(Times, bit_floor(MostInstructions / Size)));
    L->setLoopID(makePostTransformationMetadata(
        Kernel.getContext(), L->getLoopID(), {"llvm.loop.unroll."}, {}));
    if (Count > 1)
      addStringMetadataToLoop(L, "llvm.loop.unroll.count", Count);
    else
      L->setLoopAlreadyUnrolled();
  }
  return !Loops.empty();
}

} // namespace jitspec
