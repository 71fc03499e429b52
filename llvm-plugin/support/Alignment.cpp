#include "Alignment.h"
#include "DeviceModule.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

/// No access needs more.
static constexpr Align Widest = Align::Constant<16>();

static void raise(GlobalVariable &V, Align Needed) {
  if (V.getPointerAlignment(V.getDataLayout()) < Needed)
    V.setAlignment(Needed);
}

static void alignFor(Value *Pointer, MaybeAlign Access) {
  Align Needed = std::min(Access.valueOrOne(), Widest);
  Value *Object = getUnderlyingObject(Pointer, /*MaxLookup=*/0);
  if (auto *Local = dyn_cast<AllocaInst>(Object))
    Local->setAlignment(std::max(Local->getAlign(), Needed));
  else if (auto *V = dyn_cast<GlobalVariable>(Object); V && !V->isDeclaration())
    raise(*V, Needed);
}

void jitspec::alignVariables(Module &M) {
  if (!M.getTargetTriple().isNVPTX())
    return;
  for (GlobalVariable &V : M.globals())
    if (V.getAddressSpace() == SharedSpace && V.isDeclaration() &&
        V.getValueType()->isArrayTy() &&
        !V.getValueType()->getArrayNumElements())
      raise(V, Widest);
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      if (Value *Pointer = getLoadStorePointerOperand(&I))
        alignFor(Pointer, getLoadStoreAlignment(&I));
      if (auto *Bulk = dyn_cast<MemIntrinsic>(&I))
        alignFor(Bulk->getRawDest(), Bulk->getDestAlign());
      if (auto *Copy = dyn_cast<MemTransferInst>(&I))
        alignFor(Copy->getRawSource(), Copy->getSourceAlign());
    }
}
