#include "Flatten.h"
#include "DeviceModule.h"
#include "Inliner.h"
#include "Parameters.h"
#include "llvm/IR/DebugInfo.h"

using namespace llvm;

namespace jitspec {

void flattenKernels(Module &M) {
  StripDebugInfo(M);
  // Calls of libdevice stay, and stand for work that is expensive.
  Inliner Flat(
      [](Function &F) { return isLibdevice(F) ? 0 : Inliner::MaxInstructions; },
      /*ForCode=*/false);
  for (Function &F : make_filter_range(M, isKernel)) {
    Flat.inlineInto(F);
    if (copyChangedParameters(F))
      Flat.cleanUp(F);
    forwardParameterCopies(F);
  }
}

} // namespace jitspec
