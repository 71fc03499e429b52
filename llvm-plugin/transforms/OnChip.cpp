// The stack lies in global memory. It is fast only while a warp's threads all
// use one place in it, and every store goes on to L2. In shared memory each
// thread gets a row. Rows are an odd number of words apart, so that one place
// in all of them lies in different banks.

#include "OnChip.h"
#include "DeviceModule.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace jitspec {

/// Else the program could tell which memory it lies in.
static bool hidesAddress(AllocaInst &Local) {
  SetVector<Value *> Pointers;
  Pointers.insert(&Local);
  for (size_t Next = 0; Next < Pointers.size(); ++Next)
    for (Use &U : Pointers[Next]->uses()) {
      User *By = U.getUser();
      if (isa<GetElementPtrInst, PHINode, SelectInst>(By))
        Pointers.insert(By);
      else if (!isa<LoadInst, ICmpInst, MemIntrinsic, LifetimeIntrinsic>(By) &&
               !(isa<StoreInst>(By) &&
                 U.getOperandNo() == StoreInst::getPointerOperandIndex()))
        return false;
    }
  return true;
}

static Value *threadNumber(IRBuilder<> &Builder, const Extent &Block) {
  Value *Number = Builder.getInt32(0);
  for (auto [Index, Size] :
       {std::pair(Intrinsic::nvvm_read_ptx_sreg_tid_z, Block.Z),
        {Intrinsic::nvvm_read_ptx_sreg_tid_y, Block.Y},
        {Intrinsic::nvvm_read_ptx_sreg_tid_x, Block.X}})
    if (Size > 1)
      Number =
          Builder.CreateAdd(Builder.CreateMul(Number, Builder.getInt32(Size)),
                            Builder.CreateIntrinsic(Index, {}));
  return Number;
}

bool keepArraysOnChip(Function &Kernel, const Facts &F) {
  const Extent &Block = F.Block;
  if (!Block.isKnown())
    return false;
  Module &M = *Kernel.getParent();
  const DataLayout &Layout = M.getDataLayout();
  constexpr uint64_t MostBytes = 48 << 10;
  uint64_t Used = 0;
  for (const GlobalVariable &V : M.globals())
    if (V.getAddressSpace() == SharedSpace)
      Used += alignTo(Layout.getTypeAllocSize(V.getValueType()), 16);
  SmallVector<AllocaInst *> Locals;
  for (Instruction &I : Kernel.getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && Local->isStaticAlloca() && hidesAddress(*Local))
      Locals.push_back(Local);
  bool Changed = false;
  for (AllocaInst *Local : Locals) {
    Align Word = std::max(Local->getAlign(), Align(4));
    uint64_t Row =
        alignTo(*Local->getAllocationSize(Layout), Word) | Word.value();
    uint64_t Size = Row * Block.product();
    if (Used + Size > MostBytes)
      continue;
    Used += alignTo(Size, 16);
    IRBuilder<> Builder(Local);
    Type *Bytes = ArrayType::get(Builder.getInt8Ty(), Size);
    auto *Rows = new GlobalVariable(
        M, Bytes, /*isConstant=*/false, GlobalValue::InternalLinkage,
        UndefValue::get(Bytes), "__jitspec_rows", nullptr,
        GlobalValue::NotThreadLocal, SharedSpace);
    Rows->setAlignment(Word);
    Value *Own = Builder.CreateInBoundsPtrAdd(
        Rows,
        Builder.CreateMul(threadNumber(Builder, Block), Builder.getInt32(Row)));
    for (User *By : make_early_inc_range(Local->users()))
      if (auto *Marker = dyn_cast<LifetimeIntrinsic>(By))
        Marker->eraseFromParent();
    Local->replaceAllUsesWith(
        Builder.CreateAddrSpaceCast(Own, Local->getType()));
    Local->eraseFromParent();
    Changed = true;
  }
  return Changed;
}

} // namespace jitspec
