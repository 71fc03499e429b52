// The GPU starts blocks in the order of their indices, so a launch leaves the
// ends of its arrays in the L2 cache, and the next has pushed them out before
// it gets there. The host knows which way the launch before went, and says the
// other through the size of the dynamic shared memory, which changes no
// parameter. Where it cannot, as in a graph, odd launches go backwards.

#include "Zigzag.h"
#include "LaunchRule.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace jitspec {

static Value *goesBackwards(IRBuilder<> &Builder) {
  // NVPTX has no intrinsic for all 64 bits of it.
  CallInst *Launch = Builder.CreateCall(InlineAsm::get(
      FunctionType::get(Builder.getInt64Ty(), /*isVarArg=*/false),
      "mov.u64 $0, %gridid;", "=l", /*hasSideEffects=*/false));
  Launch->setDoesNotAccessMemory();
  Value *IsOdd = Builder.CreateTrunc(Launch, Builder.getInt1Ty());
  Value *Way = Builder.CreateSub(
      Builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_dynamic_smem_size,
                              {}),
      Builder.getInt32(LaunchRule::Forwards));
  Value *IsSteered = Builder.CreateICmpULT(Way, Builder.getInt32(2));
  return Builder.CreateSelect(
      IsSteered, Builder.CreateTrunc(Way, Builder.getInt1Ty()), IsOdd);
}

static void mirror(Module &M, Intrinsic::ID Index, Intrinsic::ID Size) {
  Function *Read = Intrinsic::getDeclarationIfExists(&M, Index);
  if (!Read)
    return;
  for (User *U : to_vector(Read->users())) {
    auto *Call = cast<CallInst>(U);
    IRBuilder<> Builder(Call->getNextNode());
    SmallVector<Use *> Uses(make_pointer_range(Call->uses()));
    Value *FromEnd = Builder.CreateAdd(Builder.CreateIntrinsic(Size, {}),
                                       Builder.CreateNot(Call));
    Value *Chosen = Builder.CreateSelect(goesBackwards(Builder), FromEnd, Call);
    for (Use *Old : Uses)
      Old->set(Chosen);
  }
}

bool zigzagBlocks(Module &M) {
  bool MaySteer = none_of(M, [](const Function &F) {
    return F.isIntrinsic() && F.getName().ends_with("smem_size");
  });
  mirror(M, Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
         Intrinsic::nvvm_read_ptx_sreg_nctaid_x);
  mirror(M, Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
         Intrinsic::nvvm_read_ptx_sreg_nctaid_y);
  mirror(M, Intrinsic::nvvm_read_ptx_sreg_ctaid_z,
         Intrinsic::nvvm_read_ptx_sreg_nctaid_z);
  return MaySteer;
}

} // namespace jitspec
