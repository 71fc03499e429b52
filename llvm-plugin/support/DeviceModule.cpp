#include "DeviceModule.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace jitspec {

StringRef operationOf(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  if (!Call)
    return "";
  if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return Asm->getAsmString();
  return Call->getIntrinsicID() ? Call->getCalledOperand()->getName() : "";
}

SmallVector<const Value *> objectsOf(const Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  return Objects;
}

bool isOnlyRead(const Value &Pointer) {
  SmallSetVector<const Value *, 16> Derived;
  Derived.insert(&Pointer);
  for (size_t I = 0; I < Derived.size(); ++I) {
    for (const Use &U : Derived[I]->uses()) {
      const User *By = U.getUser();
      if (isa<GEPOperator, AddrSpaceCastOperator, PHINode, SelectInst>(By)) {
        Derived.insert(By);
      } else if (const auto *Load = dyn_cast<LoadInst>(By)) {
        if (!Load->isSimple())
          return false;
      } else if (const auto *Copy = dyn_cast<MemTransferInst>(By)) {
        if (&U != &Copy->getRawSourceUse() || Copy->isVolatile())
          return false;
      } else if (const auto *Call = dyn_cast<CallInst>(By)) {
        if (!Call->isArgOperand(&U) ||
            !Call->isByValArgument(Call->getArgOperandNo(&U)))
          return false;
      } else if (!isDeadConstant(*By)) {
        return false;
      }
    }
  }
  return true;
}

SmallVector<GlobalValue *> namedInAssembly(StringRef Text, const Module &M) {
  auto InWord = [](char C) {
    return isAlnum(C) || StringRef("_$%.").contains(C);
  };
  // Opcodes and special registers have a dot or a percent sign, which no global
  // has. Other registers are declared, and hide a global of the same name.
  SmallVector<GlobalValue *> Named;
  SmallVector<StringRef> Registers;
  for (StringRef Statement : split(Text, ';')) {
    bool Declares = Statement.contains(".reg");
    while (!(Statement = Statement.drop_until(InWord)).empty()) {
      StringRef Word = Statement.take_while(InWord);
      Statement = Statement.drop_front(Word.size());
      if (Declares)
        Registers.push_back(Word);
      else if (GlobalValue *G = M.getNamedValue(Word))
        if (!is_contained(Registers, Word))
          Named.push_back(G);
    }
  }
  return Named;
}

static void collectGlobals(Value *V, const Module &M, GlobalSet &Found,
                           SmallPtrSetImpl<Value *> &Seen) {
  if (auto *G = dyn_cast<GlobalValue>(V))
    Found.insert(G);
  else if (auto *Asm = dyn_cast<InlineAsm>(V))
    Found.insert_range(namedInAssembly(Asm->getAsmString(), M));
  else if (isa<Constant>(V) && !isa<ConstantData>(V) && Seen.insert(V).second)
    for (Value *Operand : cast<Constant>(V)->operands())
      collectGlobals(Operand, M, Found, Seen);
}

ArrayRef<GlobalValue *> ReferenceGraph::references(GlobalValue &From) {
  auto [Entry, New] = Edges.try_emplace(&From);
  if (!New)
    return Entry->second;
  GlobalSet Found;
  SmallPtrSet<Value *, 16> Seen;
  auto Scan = [&](User &U) {
    for (Value *Operand : U.operands())
      if (Operand)
        collectGlobals(Operand, *From.getParent(), Found, Seen);
  };
  Scan(From);
  if (auto *F = dyn_cast<Function>(&From))
    for (Instruction &I : instructions(*F))
      Scan(I);
  Entry->second.assign(Found.begin(), Found.end());
  return Entry->second;
}

GlobalSet ReferenceGraph::reach(ArrayRef<GlobalValue *> Roots,
                                function_ref<bool(GlobalValue &)> Enter) {
  GlobalSet Reached(Roots.begin(), Roots.end());
  for (size_t I = 0; I < Reached.size(); ++I)
    if (!Enter || Enter(*Reached[I]))
      Reached.insert_range(references(*Reached[I]));
  return Reached;
}

Expected<GlobalSet> loadReach(ArrayRef<GlobalValue *> Roots) {
  Error Failure = Error::success();
  GlobalSet Reached = ReferenceGraph().reach(Roots, [&](GlobalValue &G) {
    Failure = joinErrors(std::move(Failure), G.materialize());
    return true;
  });
  if (Failure)
    return Failure;
  return Reached;
}

Error keepOnly(Module &M, ArrayRef<GlobalValue *> Roots) {
  SmallVector<GlobalValue *> AllRoots(Roots);
  append_range(AllRoots, namedInAssembly(M.getModuleInlineAsm(), M));
  GlobalSet Kept;
  if (Error E = loadReach(AllRoots).moveInto(Kept))
    return E;

  for (Function &F : M)
    if (!Kept.contains(&F) && !F.isDeclaration()) {
      F.deleteBody();
      F.setComdat(nullptr);
    }
  if (Error E = M.materializeAll())
    return E;

  removeFromUsedLists(
      M, [&](Constant *C) { return !Kept.contains(dyn_cast<GlobalValue>(C)); });
  SmallVector<GlobalValue *> Dead;
  for (GlobalValue &G : M.global_values())
    if (!Kept.contains(&G) && G.getName() != "llvm.used" &&
        G.getName() != "llvm.compiler.used")
      Dead.push_back(&G);
  for (GlobalValue *G : Dead) {
    if (auto *V = dyn_cast<GlobalVariable>(G))
      V->setInitializer(nullptr);
    else
      G->dropAllReferences();
  }
  for (GlobalValue *G : Dead) {
    G->removeDeadConstantUsers();
    G->eraseFromParent();
  }
  return Error::success();
}

static constexpr StringLiteral LambdaList = "jitspec.lambdas";

void setLambdaPlace(Function &Kernel, StringRef Place) {
  LLVMContext &Context = Kernel.getContext();
  Kernel.getParent()
      ->getOrInsertNamedMetadata(LambdaList)
      ->addOperand(MDNode::get(Context, {ValueAsMetadata::get(&Kernel),
                                         MDString::get(Context, Place)}));
}

DenseMap<const Function *, StringRef> lambdaPlaces(const Module &M) {
  DenseMap<const Function *, StringRef> Places;
  if (const NamedMDNode *List = M.getNamedMetadata(LambdaList))
    for (const MDNode *Entry : List->operands())
      if (auto *F =
              mdconst::dyn_extract_or_null<Function>(Entry->getOperand(0)))
        Places[F] = cast<MDString>(Entry->getOperand(1))->getString();
  return Places;
}

void internalizeFunctions(Module &M,
                          function_ref<bool(const Function &)> Only) {
  SmallPtrSet<GlobalValue *, 4> Named;
  Named.insert_range(namedInAssembly(M.getModuleInlineAsm(), M));
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I))
        if (auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
          Named.insert_range(namedInAssembly(Asm->getAsmString(), M));
  for (Function &F : M)
    if (!F.isDeclaration() && !isKernel(F) && !Named.contains(&F) &&
        (!Only || Only(F))) {
      F.setLinkage(GlobalValue::InternalLinkage);
      F.setComdat(nullptr);
    }
}

} // namespace jitspec
