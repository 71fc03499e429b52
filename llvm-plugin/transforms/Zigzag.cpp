// The GPU starts blocks in the order of their indices, so a launch leaves the
// ends of its arrays in the L2 cache, and the next has pushed them out before
// it gets there. %gridid counts the launches, and is the same in all of one.

#include "Zigzag.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace jitspec {

static bool mirror(Module &M, Intrinsic::ID Index, Intrinsic::ID Size) {
  Function *Read = Intrinsic::getDeclarationIfExists(&M, Index);
  if (!Read)
    return false;
  for (User *U : to_vector(Read->users())) {
    auto *Call = cast<CallInst>(U);
    IRBuilder<> Builder(Call->getNextNode());
    SmallVector<Use *> Uses(make_pointer_range(Call->uses()));
    // NVPTX has no intrinsic for all 64 bits of it.
    CallInst *Launch = Builder.CreateCall(InlineAsm::get(
        FunctionType::get(Builder.getInt64Ty(), /*isVarArg=*/false),
        "mov.u64 $0, %gridid;", "=l", /*hasSideEffects=*/false));
    Launch->setDoesNotAccessMemory();
    Value *Backwards = Builder.CreateAdd(Builder.CreateIntrinsic(Size, {}),
                                         Builder.CreateNot(Call));
    Value *Chosen = Builder.CreateSelect(
        Builder.CreateTrunc(Launch, Builder.getInt1Ty()), Backwards, Call);
    for (Use *Old : Uses)
      Old->set(Chosen);
  }
  return true;
}

bool zigzagBlocks(Module &M) {
  bool Changed = mirror(M, Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                        Intrinsic::nvvm_read_ptx_sreg_nctaid_x);
  Changed |= mirror(M, Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                    Intrinsic::nvvm_read_ptx_sreg_nctaid_y);
  Changed |= mirror(M, Intrinsic::nvvm_read_ptx_sreg_ctaid_z,
                    Intrinsic::nvvm_read_ptx_sreg_nctaid_z);
  return Changed;
}

} // namespace jitspec
