// The embedded bitcode is taken before a replaceable function is inlined, so
// that needs no noinline or weak, only a mark. Clang's annotation counts as
// a use of the function's address, which would cost the stock optimizations
// that depend on knowing every caller; an attribute costs nothing.

#include "Replaceable.h"
#include "DeviceModule.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace jitspec {

static constexpr StringLiteral Mark = "jitspec.replaceable",
                               Annotations = "llvm.global.annotations";

bool isReplaceable(const Function &F) { return F.hasFnAttribute(Mark); }

SmallPtrSet<Function *, 4> findReplaceables(Module &M) {
  SmallPtrSet<Function *, 4> Found;
  for (Function &F : make_filter_range(M, isReplaceable))
    Found.insert(&F);
  GlobalVariable *List = M.getNamedGlobal(Annotations);
  if (!List || !List->hasInitializer())
    return Found;
  for (Value *Entry : List->getInitializer()->operands()) {
    auto *Fields = cast<Constant>(Entry);
    auto *F = dyn_cast<Function>(Fields->getOperand(0)->stripPointerCasts());
    StringRef Text;
    if (F && !F->isDeclaration() && !isKernel(*F) &&
        getConstantStringInfo(Fields->getOperand(1), Text) && Text == Mark)
      Found.insert(F);
  }
  return Found;
}

void markReplaceables(Module &M) {
  for (Function *F : findReplaceables(M))
    F->addFnAttr(Mark);
  // No annotation reaches the PTX, and they hold paths and line numbers.
  if (GlobalVariable *List = M.getNamedGlobal(Annotations))
    List->eraseFromParent();
}

/// Whether \p Pointer is put where the host could copy it from.
static bool isPublished(const Value &Pointer) {
  return any_of(Pointer.uses(), [](const Use &U) {
    const User *By = U.getUser();
    if (const auto *V = dyn_cast<GlobalVariable>(By))
      return isPinned(*V);
    if (isa<ConstantAggregate, SelectInst, PHINode>(By))
      return !is_contained(By->users(), By) && !isa<PHINode>(U.get()) &&
             isPublished(*By);
    const auto *Store = dyn_cast<StoreInst>(By);
    return Store &&
           !isa<AllocaInst>(getUnderlyingObject(Store->getPointerOperand()));
  });
}

void addFunctionTable(Module &M) {
  if (M.getNamedGlobal(FunctionTable))
    return;
  SmallPtrSet<FunctionType *, 4> Called;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isIndirectCall())
        Called.insert(Call->getFunctionType());
  SmallVector<Constant *> Functions;
  for (Function &F : M)
    if (!F.isDeclaration() && !isKernel(F) &&
        Called.contains(F.getFunctionType()) && isPublished(F))
      Functions.push_back(&F);
  if (Functions.empty())
    return;
  auto *T = ArrayType::get(Functions.front()->getType(), Functions.size());
  auto *Table = new GlobalVariable(
      M, T, /*isConstant=*/false, GlobalValue::ExternalLinkage,
      ConstantArray::get(T, Functions), FunctionTable, nullptr,
      GlobalValue::NotThreadLocal, GlobalSpace,
      /*isExternallyInitialized=*/true);
  Table->setAlignment(Align(8));
}

FunctionName FunctionName::of(StringRef Symbol) {
  // A link tells statics of one name apart by a suffix.
  std::string Name = Symbol.split('.').first.str();
  ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Name.c_str()) || !Parts.isFunction())
    return {Name, Name, ""};
  auto Take = [](char *Text) {
    return std::string(
        std::unique_ptr<char, decltype(&std::free)>(Text, std::free).get());
  };
  return {Take(Parts.getFunctionName(nullptr, nullptr)),
          Take(Parts.getFunctionBaseName(nullptr, nullptr)),
          Take(Parts.getFunctionParameters(nullptr, nullptr))};
}

/// Struct types are compared by layout: their names differ between modules.
static std::string spell(Type *T) {
  if (T->isStructTy())
    return "{" + join(map_range(T->subtypes(), spell), ", ") + "}";
  if (T->isArrayTy())
    return spell(T->getArrayElementType()) + "[" +
           utostr(T->getArrayNumElements()) + "]";
  std::string Text;
  raw_string_ostream(Text) << *T;
  return Text;
}

static std::string signatureOf(const FunctionType &T,
                               AttributeList Attributes) {
  SmallVector<std::string> Parameters;
  for (auto [I, Param] : enumerate(T.params())) {
    Type *ByValue = Attributes.getParamByValType(I);
    Parameters.push_back(spell(ByValue ? ByValue : Param));
  }
  return spell(T.getReturnType()) + " (" + join(Parameters, ", ") + ")";
}

std::string signatureOf(const Function &F) {
  return signatureOf(*F.getFunctionType(), F.getAttributes());
}

std::string signatureOf(const CallBase &Call) {
  return signatureOf(*Call.getFunctionType(), Call.getAttributes());
}

void describeFunctions(const Module &M, ModuleInfo &Info) {
  for (const Function &F : M) {
    if (!isReplaceable(F))
      continue;
    FunctionName Name = FunctionName::of(F.getName());
    Info.Replaceables.push_back(
        {F.getName().str(), Name.Plain,
         Name.Parameters.empty() ? signatureOf(F) : Name.Parameters,
         F.hasLocalLinkage()});
  }
  if (const GlobalVariable *Table = M.getNamedGlobal(FunctionTable))
    for (const Value *F : Table->getInitializer()->operand_values())
      Info.Functions.push_back(F->getName().str());
}

} // namespace jitspec
