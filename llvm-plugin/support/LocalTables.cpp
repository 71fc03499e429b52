#include "LocalTables.h"
#include "Accesses.h"
#include "DeviceModule.h"
#include "NamedPass.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace jitspec {

/// A smaller one costs about as much to write as its address to find.
static constexpr uint64_t FewestBytes = 32, MostBytes = 1 << 16;

/// The constant that \p Write stores or repeats, if any, and how many bytes.
static std::pair<Constant *, uint64_t> contentsOf(Instruction &Write) {
  if (auto *Fill = dyn_cast<MemSetInst>(&Write);
      Fill && !Fill->isVolatile() && Fill->getLengthInBytes())
    return {dyn_cast<Constant>(Fill->getValue()),
            Fill->getLengthInBytes()->getLimitedValue()};
  auto *Store = dyn_cast<StoreInst>(&Write);
  if (!Store || !Store->isSimple() ||
      !Write.getDataLayout().typeSizeEqualsStoreSize(Store->getAccessType()))
    return {};
  return {dyn_cast<Constant>(Store->getValueOperand()),
          Write.getDataLayout().getTypeStoreSize(Store->getAccessType())};
}

namespace {

class Table {
public:
  Table(AllocaInst &Local, uint64_t Size)
      : Local(Local), Layout(Local.getDataLayout()), Bytes(Size), IsSet(Size) {}

  /// Whether all uses of the array allow it.
  bool gather() {
    auto Add = [&](Instruction &By, Use &Pointer) {
      if (auto *Load = dyn_cast<LoadInst>(&By); Load && Load->isSimple())
        Loads.push_back(Load);
      else if (isa<LifetimeIntrinsic>(By) || addWrite(By, Pointer))
        Dead.push_back(&By);
      else
        return false;
      return true;
    };
    return allAccesses(Local, Add) && is_contained(IsSet, true);
  }

  void share() {
    Constant *Contents = ConstantDataArray::get(Local.getContext(), Bytes);
    auto *Shared = new GlobalVariable(
        *Local.getModule(), Contents->getType(), /*isConstant=*/true,
        GlobalValue::PrivateLinkage, Contents, "__jitspec_table", nullptr,
        GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_GLOBAL);
    Shared->setAlignment(Local.getAlign());
    Shared->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    for (Instruction *I : Dead)
      I->eraseFromParent();
    for (LoadInst *Load : Loads)
      Load->setMetadata(LLVMContext::MD_invariant_load,
                        MDNode::get(Local.getContext(), {}));
    Local.replaceAllUsesWith(
        ConstantExpr::getAddrSpaceCast(Shared, Local.getType()));
    Local.eraseFromParent();
  }

private:
  bool addWrite(Instruction &Write, const Use &Pointer) {
    APInt Offset(Layout.getIndexTypeSizeInBits(Pointer->getType()), 0);
    auto [Written, Count] = contentsOf(Write);
    if (!Written || Pointer->stripAndAccumulateConstantOffsets(Layout, Offset,
                                                               true) != &Local)
      return false;
    for (uint64_t Index = 0; Index < Count; ++Index) {
      auto *Byte = dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(
          Written, Type::getInt8Ty(Write.getContext()),
          APInt(64, isa<StoreInst>(Write) ? Index : 0), Layout));
      uint64_t Place = Offset.getZExtValue() + Index;
      if (!Byte || Place >= Bytes.size() ||
          (IsSet[Place] && Bytes[Place] != Byte->getZExtValue()))
        return false;
      IsSet[Place] = true;
      Bytes[Place] = Byte->getZExtValue();
    }
    return true;
  }

  AllocaInst &Local;
  const DataLayout &Layout;
  std::vector<uint8_t> Bytes;
  std::vector<bool> IsSet;
  SmallVector<LoadInst *> Loads;
  SmallVector<Instruction *> Dead;
};

} // namespace

static bool shareAll(Function &F) {
  if (F.hasOptNone() || !F.getParent()->getTargetTriple().isNVPTX())
    return false;
  SmallVector<Table, 0> Tables;
  for (Instruction &I : F.getEntryBlock()) {
    auto *Local = dyn_cast<AllocaInst>(&I);
    std::optional<TypeSize> Size =
        Local ? Local->getAllocationSize(F.getDataLayout()) : std::nullopt;
    if (Size && *Size >= FewestBytes && *Size <= MostBytes &&
        !Tables.emplace_back(*Local, *Size).gather())
      Tables.pop_back();
  }
  for (Table &T : Tables)
    T.share();
  return !Tables.empty();
}

/// By then the loops that fill such tables have been unrolled.
void shareLocalTables(PassBuilder &Builder) {
  Builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(NamedPass<Function>{"jitspec-local-tables", shareAll});
      });
}

} // namespace jitspec
