// A kernel that lists a variable needs a home module and an address at load
// time, and template libraries name many tags and tables that they never read
// or only read. Those are worth telling from state.

#include "Variables.h"
#include "Isolate.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace jitspec {

/// Keys hold the contents of a foldable variable.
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

std::vector<VariableInfo> describeVariables(Module &M) {
  std::vector<VariableInfo> Variables;
  for (GlobalVariable &V : M.globals())
    if (isPinned(V))
      Variables.push_back(describeVariable(V));
  std::ranges::sort(Variables, {}, &VariableInfo::Name);
  return Variables;
}

static void findLeaks(const Value &V,
                      SmallPtrSetImpl<const Function *> &Leaks) {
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

AddressLeaks::AddressLeaks(Module &M) : M(M) {
  for (GlobalVariable &V : M.globals())
    if (isPinned(V) && (V.isConstant() || V.getAddressSpace() == ConstantSpace))
      findLeaks(V, Leaks[&V]);
}

bool AddressLeaks::leaks(const GlobalVariable &V,
                         const GlobalSet &Reached) const {
  auto Found = Leaks.find(&V);
  return Found != Leaks.end() && any_of(Found->second, [&](const Function *F) {
           return !F || Reached.contains(F);
         });
}

void AddressLeaks::dropCopyable(const GlobalSet &Reached,
                                KernelInfo &Info) const {
  std::string Dropped;
  erase_if(Info.Variables, [&](const std::string &Name) {
    GlobalVariable *V = M.getNamedGlobal(Name);
    bool Copy = isCopiedIntoVariant(*V)
                    ? !leaks(*V, Reached)
                    : !isImmutable(*V) && !Reached.contains(V);
    Dropped += Copy ? 'c' : '-';
    return Copy;
  });
  Info.Hash = contentHash(Info.Hash + Dropped);
}

void AddressLeaks::withdrawFoldable(Manifest &Result) const {
  GlobalSet Live =
      ReferenceGraph().reach(rootsOf(M, Unit::Module, Result.Kernels));
  for (VariableInfo &V : Result.Module.Variables) {
    auto UsesInPlace = [&](const KernelInfo &Kernel) {
      return is_contained(Kernel.Hazards, Hazard::VariableInPlace) &&
             is_contained(Kernel.Variables, V.Name);
    };
    if (V.Foldable && (leaks(*M.getNamedGlobal(V.Name), Live) ||
                       any_of(Result.Kernels, UsesInPlace))) {
      V.Foldable = false;
      V.Initial = {};
    }
  }
}

} // namespace jitspec
