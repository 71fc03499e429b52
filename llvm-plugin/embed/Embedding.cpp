// A variant must find the home module's variables by name, but the optimizer
// splits, shrinks and renames those that it believes nobody else can see. So
// each variable whose identity matters is pinned: given external linkage and a
// name that PTX can spell. One that is never written is made constant first,
// so that its loads fold as they do in a stock build.

#include "Embedding.h"
#include "DeviceModule.h"
#include "Replaceable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace jitspec {

static bool hostCanName(const GlobalVariable &V) {
  return V.isExternallyInitialized() || !V.isDiscardableIfUnused();
}

/// As isOnlyRead, for unoptimized code: follows the pointer into callees and
/// through the stack slots of pointer variables.
static bool isNeverWritten(const GlobalVariable &V) {
  SmallSetVector<const Value *, 16> Derived;
  Derived.insert(&V);
  auto FollowSlot = [&](const Value *Slot) {
    return isa<AllocaInst>(Slot) && all_of(Slot->uses(), [&](const Use &U) {
             const auto *By = cast<Instruction>(U.getUser());
             if (isa<LoadInst>(By) && By->getType()->isPointerTy()) {
               Derived.insert(By);
               return true;
             }
             return By->isLifetimeStartOrEnd() ||
                    (isa<StoreInst>(By) && U.getOperandNo() == 1);
           });
  };
  auto Follow = [&](const Use &U) {
    const User *By = U.getUser();
    if (isa<GEPOperator, AddrSpaceCastOperator, PHINode, SelectInst>(By)) {
      Derived.insert(By);
      return true;
    }
    if (isDeadConstant(*By))
      return true;
    if (const auto *Load = dyn_cast<LoadInst>(By))
      return Load->isSimple();
    if (const auto *Store = dyn_cast<StoreInst>(By))
      return U.getOperandNo() == 0 && FollowSlot(Store->getPointerOperand());
    if (const auto *Copy = dyn_cast<MemTransferInst>(By))
      return &U == &Copy->getRawSourceUse() && !Copy->isVolatile();
    const auto *Call = dyn_cast<CallInst>(By);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee || Callee->isDeclaration() ||
        U.getOperandNo() >= Callee->arg_size())
      return false;
    Derived.insert(Callee->getArg(U.getOperandNo()));
    return true;
  };
  for (size_t I = 0; I < Derived.size(); ++I)
    if (!all_of(Derived[I]->uses(), Follow))
      return false;
  return true;
}

static void pin(GlobalVariable &V) {
  if (V.hasLocalLinkage()) {
    std::string Name = V.getName().str();
    std::ranges::replace_if(Name, [](char C) { return !isAlnum(C); }, '_');
    if (Name.empty() || isDigit(Name.front()))
      Name.insert(0, "__unnamed");
    while (Name != V.getName() && V.getParent()->getNamedValue(Name))
      Name += '_';
    V.setName(Name);
  }
  if (V.isDiscardableIfUnused()) {
    V.setLinkage(GlobalValue::ExternalLinkage);
    V.setComdat(nullptr);
  }
  V.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  if (!V.getAlign())
    V.setAlignment(V.getDataLayout().getABITypeAlign(V.getValueType()));
}

static void pinVariables(Module &M) {
  SmallVector<GlobalVariable *> Copyable;
  for (GlobalVariable &V : M.globals()) {
    if (!isDeviceState(V))
      continue;
    V.removeDeadConstantUsers();
    if (hostCanName(V) ||
        !((V.isConstant() && V.hasGlobalUnnamedAddr()) || isNeverWritten(V))) {
      pin(V);
      continue;
    }
    V.setConstant(true);
    V.setLinkage(V.hasLocalLinkage() ? V.getLinkage()
                                     : GlobalValue::InternalLinkage);
    V.setComdat(nullptr);
    Copyable.push_back(&V);
  }

  // A variant's own copy of a table could not hold the home's addresses.
  ReferenceGraph Graph;
  for (GlobalVariable *V : Copyable) {
    GlobalSet Reached =
        Graph.reach({V}, [](GlobalValue &G) { return !isa<Function>(G); });
    if (any_of(Reached, [](GlobalValue *G) {
          return isa<GlobalVariable>(G) && isPinned(*cast<GlobalVariable>(G));
        }))
      pin(*V);
  }
}

void prepareForEmbedding(Module &M) {
  markReplaceables(M);
  SmallVector<GlobalValue *> Roots;
  for (Function &F : M) {
    if (isKernel(F) && F.hasLinkOnceLinkage())
      F.setLinkage(GlobalValue::WeakODRLinkage);
    if (isKernel(F) || isReplaceable(F) ||
        (!F.isDeclaration() && !F.isDiscardableIfUnused()))
      Roots.push_back(&F);
  }
  for (GlobalVariable &V : M.globals())
    if (!V.isDeclaration() && hostCanName(V))
      Roots.push_back(&V);
  cantFail(keepOnly(M, Roots), "the module is not loaded lazily");
  pinVariables(M);
  addFunctionTable(M);
}

std::string writeBitcode(const Module &M) {
  // Only the compiler reads it, so it needs no symbol table for a linker.
  SmallVector<char, 0> Bytes;
  BitcodeWriter Writer(Bytes);
  Writer.writeModule(M);
  Writer.writeStrtab();
  return {Bytes.data(), Bytes.size()};
}

} // namespace jitspec
