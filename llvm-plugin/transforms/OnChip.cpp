// The stack lies in global memory. It is fast only while a warp's threads all
// use one place in it, and every store goes on to L2. In shared memory each
// thread gets a row. Rows are an odd number of words apart, so that one place
// in all of them lies in different banks.
//
// Real kernels now and then index just past a local array, and get away with it
// on the stack. Here they would reach another thread's row, so such an access
// goes to a spare word. If there is a second array, the program may even count
// on what a miss finds in that, so then every index must be proven.

#include "OnChip.h"
#include "Accesses.h"
#include "DeviceModule.h"
#include "ScalarAnalyses.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace jitspec {

namespace {

/// A local array that is only loaded from and stored to. Else the program could
/// tell which memory it lies in.
class Array {
public:
  explicit Array(AllocaInst &Local)
      : Local(Local), Layout(Local.getDataLayout()),
        Word(std::max(Local.getAlign(), Align(4))),
        Size(alignTo(*Local.getAllocationSize(Layout), Word)) {}

  /// Whether all uses of the array allow it.
  bool gather(ScalarEvolution &Evolution) {
    return allAccesses(Local, [&](Instruction &By, Use &Pointer) {
      return addAccess(By, Pointer, Evolution);
    });
  }
  bool mayBeMissed() const { return !Unproven.empty(); }

  uint64_t rowSize() const {
    return (Size + (mayBeMissed() ? Word.value() : 0)) | Word.value();
  }

  void moveTo(GlobalVariable &Rows, const Extent &Block);

private:
  bool addAccess(Instruction &By, Use &Pointer, ScalarEvolution &Evolution) {
    auto IsWithin = [&](uint64_t Bytes) {
      const SCEV *Offset = Evolution.getMinusSCEV(Evolution.getSCEV(Pointer),
                                                  Evolution.getSCEV(&Local));
      return !isa<SCEVCouldNotCompute>(Offset) && Bytes <= Size &&
             Evolution.getUnsignedRangeMax(Offset).ule(Size - Bytes);
    };
    if (isa<LifetimeIntrinsic>(By)) {
      Markers.push_back(&By);
      return true;
    }
    if (auto *Bulk = dyn_cast<MemIntrinsic>(&By))
      return Bulk->getLengthInBytes() &&
             IsWithin(Bulk->getLengthInBytes()->getLimitedValue());
    if (!isa<LoadInst>(By) &&
        !(isa<StoreInst>(By) &&
          Pointer.getOperandNo() == StoreInst::getPointerOperandIndex()))
      return false;
    uint64_t Bytes = Layout.getTypeStoreSize(getLoadStoreType(&By));
    if (IsWithin(Bytes))
      return true;
    Unproven.push_back(&Pointer);
    return Bytes <= Word.value();
  }

  void confine(Use &Pointer, Value *Row) const {
    IRBuilder<> Builder(cast<Instruction>(Pointer.getUser()));
    Value *Offset = Builder.getInt32(0);
    for (auto *Step = dyn_cast<GetElementPtrInst>(Pointer); Step;
         Step = dyn_cast<GetElementPtrInst>(Step->getPointerOperand()))
      Offset = Builder.CreateAdd(
          Builder.CreateTrunc(
              emitGEPOffset(&Builder, Layout, Step, /*NoAssumptions=*/true),
              Offset->getType()),
          Offset);
    Pointer = Builder.CreateInBoundsPtrAdd(
        Row, Builder.CreateBinaryIntrinsic(Intrinsic::umin, Offset,
                                           Builder.getInt32(Size)));
  }

  AllocaInst &Local;
  const DataLayout &Layout;
  Align Word;
  uint64_t Size;
  SmallVector<Use *> Unproven; ///< Accesses that may miss the array.
  SmallVector<Instruction *> Markers;
};

} // namespace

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

void Array::moveTo(GlobalVariable &Rows, const Extent &Block) {
  Rows.setAlignment(Word);
  IRBuilder<> Builder(&Local);
  Value *Row = Builder.CreateInBoundsPtrAdd(
      &Rows, Builder.CreateMul(threadNumber(Builder, Block),
                               Builder.getInt32(rowSize())));
  if (mayBeMissed())
    Builder.CreateMemSet(
        Builder.CreateInBoundsPtrAdd(Row, Builder.getInt32(Size)),
        Builder.getInt8(0), Word.value(), Word);
  for (Use *Pointer : Unproven)
    confine(*Pointer, Row);
  for (Instruction *Marker : Markers)
    Marker->eraseFromParent();
  Local.replaceAllUsesWith(Builder.CreateAddrSpaceCast(Row, Local.getType()));
  Local.eraseFromParent();
}

static std::vector<Array> findMovable(Function &Kernel) {
  ScalarAnalyses Known(Kernel);
  std::vector<Array> Arrays;
  for (Instruction &I : instructions(Kernel))
    if (auto *Local = dyn_cast<AllocaInst>(&I))
      if (!Local->isStaticAlloca() ||
          !Arrays.emplace_back(*Local).gather(Known.Evolution))
        return {};
  if (Arrays.size() > 1 && any_of(Arrays, std::mem_fn(&Array::mayBeMissed)))
    return {};
  return Arrays;
}

bool keepArraysOnChip(Function &Kernel, const Facts &F) {
  const Extent &Block = F.Block;
  if (!Block.isKnown())
    return false;
  Module &M = *Kernel.getParent();
  const DataLayout &Layout = M.getDataLayout();
  uint64_t Used = 0;
  for (const GlobalVariable &V : M.globals())
    if (V.getAddressSpace() == SharedSpace)
      Used += alignTo(Layout.getTypeAllocSize(V.getValueType()), 16);
  bool Changed = false;
  for (Array &Local : findMovable(Kernel)) {
    uint64_t Size = Local.rowSize() * Block.product();
    if (Used + Size > MostSharedBytes)
      continue;
    Used += alignTo(Size, 16);
    Type *Bytes = ArrayType::get(Type::getInt8Ty(M.getContext()), Size);
    auto *Rows = new GlobalVariable(
        M, Bytes, /*isConstant=*/false, GlobalValue::InternalLinkage,
        UndefValue::get(Bytes), "__jitspec_rows", nullptr,
        GlobalValue::NotThreadLocal, SharedSpace);
    Local.moveTo(*Rows, Block);
    Changed = true;
  }
  return Changed;
}

} // namespace jitspec
