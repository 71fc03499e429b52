#include "Effects.h"
#include "DeviceModule.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace jitspec {

bool isBlockCollective(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  StringRef Name = Call ? Call->getCalledOperand()->getName() : "";
  // A barrier with a thread count is for part of the block only.
  return Name.consume_front("llvm.nvvm.") && !Name.contains(".count") &&
         any_of(ArrayRef<StringLiteral>{"barrier.cta.sync.", "barrier.cta.red.",
                                        "bar.warp.", "shfl.sync.", "vote.",
                                        "match.", "redux."},
                [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

bool staysInBlock(const Instruction &I) {
  // Programs often forget to say that their assembly touches memory.
  if (const auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm())
    if (cast<InlineAsm>(Call->getCalledOperand())->getAsmString().contains('['))
      return false;
  if (!I.mayReadOrWriteMemory())
    return true;
  if (I.isVolatile())
    return false;
  if (isa<LoadInst, StoreInst>(I))
    return !I.isAtomic();
  // An atomic whose result is unused tells this thread nothing.
  if (isa<AtomicRMWInst>(I))
    return I.use_empty();
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && (isLibdevice(*Callee) || isBlockCollective(I) ||
                    isa<MemIntrinsic, AssumeInst, NoAliasScopeDeclInst>(I) ||
                    I.isLifetimeStartOrEnd());
}

} // namespace jitspec
