#include "SharedTables.h"
#include "DeviceModule.h"
#include "NamedPass.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace jitspec {

/// Only the compilers' own tables are private, and their addresses mean
/// nothing.
static SetVector<GlobalVariable *> findTables(Module &M) {
  SetVector<Constant *> Holders;
  for (GlobalVariable &V : M.globals())
    if (V.getAddressSpace() == SharedSpace)
      Holders.insert(&V);
  SetVector<GlobalVariable *> Tables;
  for (size_t I = 0; I < Holders.size(); ++I)
    for (User *By : Holders[I]->users())
      if (isa<ConstantExpr, ConstantAggregate>(By))
        Holders.insert(cast<Constant>(By));
      else if (auto *Table = dyn_cast<GlobalVariable>(By);
               Table && Table->isConstant() && Table->hasPrivateLinkage() &&
               !Table->getAddressSpace())
        Tables.insert(Table);
  return Tables;
}

static void localize(GlobalVariable &Table) {
  convertUsersOfConstantsToInstructions(&Table);
  DenseMap<Function *, AllocaInst *> Copies;
  for (Use &U : make_early_inc_range(Table.uses())) {
    auto *By = dyn_cast<Instruction>(U.getUser());
    if (!By)
      continue;
    AllocaInst *&Copy = Copies[By->getFunction()];
    if (!Copy) {
      IRBuilder<> Builder(&By->getFunction()->getEntryBlock().front());
      Copy = Builder.CreateAlloca(Table.getValueType());
      Copy->setAlignment(
          std::max(Copy->getAlign(), Table.getAlign().valueOrOne()));
      Builder.CreateStore(Table.getInitializer(), Copy);
    }
    U.set(Copy);
  }
  if (Table.use_empty())
    Table.eraseFromParent();
}

bool localizeSharedTables(Module &M) {
  if (!M.getTargetTriple().isNVPTX())
    return false;
  SetVector<GlobalVariable *> Tables = findTables(M);
  for (GlobalVariable *Table : Tables)
    localize(*Table);
  return !Tables.empty();
}

void localizeSwitchTables(PassBuilder &Builder) {
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(
            NamedPass<Module>{"jitspec-shared-tables", localizeSharedTables});
      });
}

} // namespace jitspec
