#include "RelaxedSwaps.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace jitspec {

static constexpr StringLiteral Mark = "jitspec.relaxed";

/// Those of clang's __clang_cuda_device_functions.h.
static bool implementsAtomicCAS(const Function &F) {
  return is_contained({"_ZL12__iAtomicCASPiii", "_ZL12__uAtomicCASPjjj",
                       "_ZL13__usAtomicCASPttt", "_ZL14__ullAtomicCASPyyy"},
                      F.getName());
}

void markRelaxedSwaps(Module &M) {
  for (Function &F : make_filter_range(M, implementsAtomicCAS))
    for (Instruction &I : instructions(F))
      if (isa<AtomicCmpXchgInst>(I))
        I.setMetadata(Mark, MDNode::get(M.getContext(), {}));
}

/// It becomes no instruction. Code generation also merges loads, and would
/// else do so across a relaxed swap.
static void keepAccessesFromPassing(Instruction &Next) {
  IRBuilder<> Builder(&Next);
  Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Builder.getVoidTy(), /*isVarArg=*/false),
                     "", "~{memory}", /*hasSideEffects=*/true));
}

void relaxSwaps(Module &M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
          Swap && Swap->hasMetadata(Mark)) {
        Swap->setSuccessOrdering(AtomicOrdering::Monotonic);
        Swap->setFailureOrdering(AtomicOrdering::Monotonic);
        Swap->setSyncScopeID(M.getContext().getOrInsertSyncScopeID("device"));
        keepAccessesFromPassing(*Swap->getNextNode());
      }
}

} // namespace jitspec
