// Puts the manifest together. What must be safe (hashes, hazards, mutable
// variables) is read from the module as it is embedded; what must be precise
// (fields, weights) from the flattened kernels.

#include "CalledPointers.h"
#include "ContentHasher.h"
#include "Distinct.h"
#include "Embedding.h"
#include "Fields.h"
#include "Flatten.h"
#include "Hazards.h"
#include "Isolate.h"
#include "MergeBlocks.h"
#include "Replaceable.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace jitspec {

/// The runtime keeps a copy of each foldable variable, and keys hold it.
static constexpr uint64_t MaxFoldableSize = 4096;

static bool holdsPointer(Type *T) {
  return T->isPointerTy() || any_of(T->subtypes(), holdsPointer);
}

static bool isManaged(const GlobalVariable &V) {
  const NamedMDNode *List = V.getParent()->getNamedMetadata("nvvm.annotations");
  return List && any_of(List->operands(), [&](const MDNode *Entry) {
           return Entry->getNumOperands() > 1 &&
                  mdconst::dyn_extract_or_null<GlobalVariable>(
                      Entry->getOperand(0)) == &V &&
                  Entry->getOperand(1).equalsStr("managed");
         });
}

static std::optional<std::string> initialBytes(GlobalVariable &V,
                                               uint64_t Size) {
  std::string Bytes;
  for (uint64_t I = 0; I < Size && !V.getInitializer()->isNullValue(); ++I) {
    Constant *Byte = ConstantFoldLoadFromConst(V.getInitializer(),
                                               Type::getInt8Ty(V.getContext()),
                                               APInt(64, I), V.getDataLayout());
    if (auto *Number = dyn_cast_or_null<ConstantInt>(Byte))
      Bytes += static_cast<char>(Number->getZExtValue());
    else if (isa_and_nonnull<UndefValue>(Byte))
      Bytes += '\0';
    else
      return std::nullopt;
  }
  return StringRef(Bytes).rtrim('\0').str();
}

static VariableInfo describeVariable(GlobalVariable &V) {
  VariableInfo Info{V.getName().str(),
                    V.getDataLayout().getTypeAllocSize(V.getValueType()),
                    V.getAddressSpace() == ConstantSpace, isManaged(V)};
  if (Info.Constant && !isImmutable(V) && Info.Size <= MaxFoldableSize &&
      !holdsPointer(V.getValueType()))
    if (std::optional<std::string> Bytes = initialBytes(V, Info.Size)) {
      Info.Foldable = true;
      Info.Initial.Bytes = std::move(*Bytes);
    }
  return Info;
}

using FunctionSet = SmallPtrSet<const Function *, 4>;
using LeakMap = DenseMap<const GlobalVariable *, FunctionSet>;

/// The functions that do more with the address of \p V than read it. Null
/// stands for an initializer.
static void findLeaks(const Value &V, FunctionSet &Leaks) {
  for (const Use &U : V.uses()) {
    const User *By = U.getUser();
    if (isa<GEPOperator, AddrSpaceCastOperator>(By))
      findLeaks(*By, Leaks);
    else if (!isa<LoadInst>(By) && !isDeadConstant(*By) &&
             !(isa<MemTransferInst>(By) && U.getOperandNo() == 1))
      Leaks.insert(isa<Instruction>(By) ? cast<Instruction>(By)->getFunction()
                                        : nullptr);
  }
}

static bool leaks(const GlobalVariable &V, const GlobalSet &Reached,
                  const LeakMap &Leaks) {
  auto Found = Leaks.find(&V);
  return Found != Leaks.end() && any_of(Found->second, [&](const Function *F) {
           return !F || Reached.contains(F);
         });
}

static std::string namesOf(ArrayRef<GlobalValue *> Globals) {
  std::string Names;
  for (GlobalValue *G : Globals)
    (Names += G->getName()) += '\0';
  return Names;
}

/// Everything that is read from the module before it is flattened. Returns the
/// kernels whose one hazard is that they call through pointers.
static StringSet<> describeReach(Module &M, Manifest &Result) {
  ContentHasher Hasher(M);
  ReferenceGraph Graph;
  HazardFinder Hazards;
  StringSet<> Callers;
  for (Function &F : M) {
    if (!isKernel(F))
      continue;
    KernelInfo &Info = Result.Kernels.emplace_back();
    Info.Name = F.getName();
    GlobalSet Reached = Graph.reach({&F});
    Info.Hazards = Hazards.find(Reached);
    if (Hazards.onlyCallsPointers(Reached))
      Callers.insert(Info.Name);
    for (GlobalValue *G : Reached)
      if (isa<Function>(G) && isReplaceable(*cast<Function>(G)))
        Info.Replaceables.push_back(G->getName().str());

    // Facts name these, so the hash must tell them apart.
    std::string Salt;
    for (GlobalValue *G : Graph.reach({&F}, isCopiedIntoVariant)) {
      const VariableInfo *V = Result.Module.findVariable(G->getName());
      if (!V)
        continue;
      Info.Variables.push_back(V->Name);
      (Salt += V->Foldable ? V->Name : "") += '\0';
    }
    Info.Hash = Hasher.hash({&F}, Salt);
  }

  std::string Managed;
  for (const VariableInfo &V : Result.Module.Variables)
    Managed += V.Managed ? 'm' : '-';
  SmallVector<GlobalValue *> Roots = rootsOf(M, Unit::Home, Result.Kernels);
  Result.Module.HomeHash = Hasher.hash(Roots, namesOf(Roots) + Managed);
  // Code that is supplied at run time can name any function.
  append_range(Roots, make_pointer_range(M));
  Result.Module.Hash = Hasher.hash(Roots, namesOf(Roots) + Managed);
  return Callers;
}

/// Takes off the kernel's list the variables for which a copy serves: those it
/// turns out not to use, and immutable ones whose address it does not show.
static void dropCopyable(const Module &M, const GlobalSet &Reached,
                         const LeakMap &Leaks, KernelInfo &Info) {
  std::string Dropped;
  erase_if(Info.Variables, [&](const std::string &Name) {
    auto *V = cast<GlobalVariable>(M.getNamedValue(Name));
    bool Copy = isCopiedIntoVariant(*V)
                    ? !leaks(*V, Reached, Leaks)
                    : !isImmutable(*V) && !Reached.contains(V);
    Dropped += Copy ? 'c' : '-';
    return Copy;
  });
  Info.Hash = contentHash(Info.Hash + Dropped);
}

static void listCalledPointers(Function &Kernel, KernelInfo &Info) {
  for (const CalledPointer &Pointer : findCalledPointers(Kernel)) {
    auto Found = find_if(Info.Fields, [&](const Field &F) {
      return F.Param == Pointer.Param && F.Offset == Pointer.Offset;
    });
    if (Found == Info.Fields.end() || Found->Size != 8)
      return Info.CalledPointers.clear();
    Info.CalledPointers.push_back(Found - Info.Fields.begin());
  }
}

Manifest computeManifest(std::unique_ptr<Module> M, Arch Target,
                         const CodegenFlags &Flags) {
  Manifest Result;
  Result.Module.Target = Target;
  Result.Module.Flags = Flags;
  for (GlobalVariable &V : M->globals())
    if (isPinned(V))
      Result.Module.Variables.push_back(describeVariable(V));
  std::ranges::sort(Result.Module.Variables, {}, &VariableInfo::Name);
  describeFunctions(*M, Result.Module);
  StringSet<> Callers = describeReach(*M, Result);

  removeFromUsedLists(*M, [](Constant *) { return true; });
  flattenKernels(*M);
  ReferenceGraph Graph;
  LeakMap Leaks;
  for (GlobalVariable &V : M->globals())
    if (isPinned(V) &&
        (V.isConstant() || V.getAddressSpace() == ConstantSpace)) {
      V.removeDeadConstantUsers();
      findLeaks(V, Leaks[&V]);
    }
  for (KernelInfo &Info : Result.Kernels) {
    Function &Kernel = *M->getFunction(Info.Name);
    describeFields(Kernel, Info);
    if (Info.Hazards.empty()) {
      findDistinctPointers(Kernel, Info);
      Info.Mergeable = isMergeable(Kernel);
    } else if (Callers.contains(Info.Name)) {
      listCalledPointers(Kernel, Info);
    }
    GlobalSet Reached = Graph.reach({&Kernel});
    for (GlobalValue *G : Reached)
      if (auto *F = dyn_cast<Function>(G))
        Info.Instructions += F->getInstructionCount();
    dropCopyable(*M, Reached, Leaks, Info);
  }

  // With its address, the host could write a constant unseen.
  for (const KernelInfo &Info : Result.Kernels)
    if (is_contained(Info.Hazards, Hazard::VariableInPlace))
      for (const std::string &Name : Info.Variables)
        Leaks[M->getNamedGlobal(Name)].insert(nullptr);
  GlobalSet Live = Graph.reach(rootsOf(*M, Unit::Module, Result.Kernels));
  for (VariableInfo &V : Result.Module.Variables)
    if (leaks(*M->getNamedGlobal(V.Name), Live, Leaks)) {
      V.Foldable = false;
      V.Initial = {};
    }
  std::ranges::sort(Result.Kernels, {}, &KernelInfo::Name);
  return Result;
}

} // namespace jitspec
