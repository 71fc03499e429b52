// A variant reaches the home module's variables through addresses that are
// known only when it is loaded. Loading those addresses from the start would
// hide from the optimizer that two variables never overlap and that a
// __constant__ never changes. So each variable stays a global, a proxy,
// until the optimizer is done.

#include "Isolate.h"
#include "AddressTable.h"
#include "Errors.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace jitspec {

SmallVector<GlobalValue *> rootsOf(Module &M, Unit What,
                                   ArrayRef<KernelInfo> Kernels) {
  SmallVector<GlobalValue *> Roots;
  for (GlobalVariable &V : M.globals())
    if (isPinned(V))
      Roots.push_back(&V);
  for (const KernelInfo &Kernel : Kernels)
    if (What == Unit::Module || !Kernel.Hazards.empty())
      if (Function *F = M.getFunction(Kernel.Name))
        Roots.push_back(F);
  sort(Roots, [](GlobalValue *A, GlobalValue *B) {
    return A->getName() < B->getName();
  });
  return Roots;
}

bool isCopiedIntoVariant(GlobalValue &G) {
  auto *V = dyn_cast<GlobalVariable>(&G);
  return !V || !isPinned(*V) ||
         (isImmutable(*V) && !V->getInitializer()->needsRelocation());
}

/// Puts a new variable in another address space in the place of \p Old.
static GlobalVariable *moveTo(unsigned Space, GlobalVariable &Old) {
  auto *New = new GlobalVariable(
      *Old.getParent(), Old.getValueType(), Old.isConstant(), Old.getLinkage(),
      Old.hasInitializer() ? Old.getInitializer() : nullptr, "", &Old,
      GlobalValue::NotThreadLocal, Space);
  New->setAlignment(Old.getAlign());
  New->takeName(&Old);
  Old.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(New, Old.getType()));
  Old.eraseFromParent();
  return New;
}

static void makeProxy(GlobalVariable *V) {
  bool Copied = isCopiedIntoVariant(*V);
  // A generic pointer can later become one to global or to constant memory.
  if (V->getAddressSpace() == ConstantSpace) {
    V = moveTo(0, *V);
    V->setConstant(true);
  }
  if (!Copied)
    V->setInitializer(nullptr);
  // Weak, so that its alignment is not raised; thread-local, so that its
  // address is not put into a lookup table.
  V->setLinkage(Copied ? GlobalValue::WeakODRLinkage
                       : GlobalValue::ExternalLinkage);
  V->setThreadLocal(true);
  V->setComdat(nullptr);
  V->eraseMetadata(LLVMContext::MD_dbg);
}

Error isolateKernel(Module &M, const KernelInfo &Kernel,
                    ArrayRef<Function *> Exports) {
  Function *F = M.getFunction(Kernel.Name);
  if (!F || !isKernel(*F))
    return makeError("the bitcode has no kernel '" + Kernel.Name + "'");
  for (StringRef Name : {"llvm.used", "llvm.compiler.used"})
    if (GlobalVariable *List = M.getNamedGlobal(Name))
      List->eraseFromParent();

  // What only the home module's initializers reach need not be read.
  SmallVector<GlobalVariable *> Opaque;
  for (GlobalVariable &V : M.globals())
    if (!isCopiedIntoVariant(V))
      Opaque.push_back(&V);
  for (GlobalVariable *V : Opaque) {
    V->setInitializer(Constant::getNullValue(V->getValueType()));
    V->setExternallyInitialized(true);
  }
  SmallVector<GlobalValue *> Roots{F};
  append_range(Roots, Exports);
  if (Error E = keepOnly(M, Roots))
    return E;
  internalizeFunctions(M);
  for (Function *Export : Exports)
    Export->setLinkage(GlobalValue::ExternalLinkage);

  for (GlobalVariable &V : make_early_inc_range(M.globals())) {
    if (!isPinned(V))
      continue;
    if (is_contained(Kernel.Variables, V.getName()))
      makeProxy(&V);
    else // The manifest has found that a copy serves.
      V.setLinkage(GlobalValue::InternalLinkage);
  }
  return Error::success();
}

/// Once its proxy is gone, nothing else says that a __constant__ is one.
static void markConstantLoads(Module &M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Load = dyn_cast<LoadInst>(&I); Load && Load->isSimple())
        if (auto *V = dyn_cast<GlobalVariable>(
                getUnderlyingObject(Load->getPointerOperand()));
            V && V->isConstant())
          Load->setMetadata(LLVMContext::MD_invariant_load,
                            MDNode::get(M.getContext(), {}));
}

static Error bindVariable(GlobalVariable &V, GlobalVariable &Table,
                          size_t Slot) {
  V.removeDeadConstantUsers();
  if (V.hasInitializer() && !V.use_empty() && isOnlyRead(V)) {
    V.setThreadLocal(false);
    V.setLinkage(GlobalValue::InternalLinkage);
    if (!V.getAddressSpace())
      moveTo(ConstantSpace, V);
    return Error::success();
  }

  convertUsersOfConstantsToInstructions({&V});
  DenseMap<Function *, Value *> Addresses;
  for (Use &U : make_early_inc_range(V.uses())) {
    auto *By = dyn_cast<Instruction>(U.getUser());
    if (!By)
      return makeError("an initializer holds the address of '" + V.getName() +
                       "'");
    Value *&Address = Addresses[By->getFunction()];
    if (!Address) {
      BasicBlock &Entry = By->getFunction()->getEntryBlock();
      IRBuilder<> Builder(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
      Address = Builder.CreateAddrSpaceCast(
          Builder.CreateLoad(Builder.getPtrTy(GlobalSpace),
                             Builder.CreateConstInBoundsGEP2_64(
                                 Table.getValueType(), &Table, 0, Slot)),
          V.getType());
    }
    U.set(Address);
  }
  V.eraseFromParent();
  return Error::success();
}

Error bindVariables(Module &M, const KernelInfo &Kernel) {
  if (Kernel.Variables.empty())
    return Error::success();
  SmallVector<uint64_t> Placeholders;
  for (size_t I = 0; I < Kernel.Variables.size(); ++I)
    Placeholders.push_back(addressPlaceholder(I));
  Constant *Contents = ConstantDataArray::get(M.getContext(), Placeholders);
  auto *Table = new GlobalVariable(
      M, Contents->getType(), /*isConstant=*/true, GlobalValue::ExternalLinkage,
      Contents, AddressTable, nullptr, GlobalValue::NotThreadLocal,
      ConstantSpace, /*isExternallyInitialized=*/true);
  Table->setAlignment(Align(8));

  markConstantLoads(M);
  for (auto [Slot, Name] : enumerate(Kernel.Variables))
    if (GlobalVariable *V = M.getNamedGlobal(Name))
      if (Error E = bindVariable(*V, *Table, Slot))
        return E;
  return Error::success();
}

} // namespace jitspec
