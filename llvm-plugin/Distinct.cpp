// `noalias` on a parameter says that nothing else touches its memory during the
// call, which is false of a kernel: other threads do, and LLVM would move such
// accesses across barriers. Alias scopes say only what the guard checks, that
// accesses through different pointers do not overlap, and barriers still order
// them all. They also reach pointers inside structs.
//
// Memory that no thread writes can be read through the non-coherent cache. That
// needs every write of the kernel to be accounted for, and no way to learn of a
// write by another kernel or the host.

#include "Distinct.h"
#include "DeviceModule.h"
#include "Effects.h"
#include "Parameters.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include <set>

using namespace llvm;

namespace jitspec {

/// The guard asks the driver about each pointer.
static constexpr size_t MaxPointers = 32;

/// The index of the pointer field whose value \p Object is.
static std::optional<uint32_t> fieldOf(const Value *Object,
                                       const KernelInfo &Info) {
  if (std::optional<ParameterPlace> Place = sourceOf(*Object))
    for (auto [I, F] : enumerate(Info.Fields))
      if (F.Param == Place->Param->getArgNo() && F.Offset == Place->Offset &&
          F.Kind == FieldKind::Pointer)
        return I;
  return std::nullopt;
}

static SmallVector<const Value *> objectsOf(const Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  return Objects;
}

/// Whether no pointer parameter can lead to memory of \p Object that changes.
static bool isOutOfReach(const Value *Object) {
  if (const auto *V = dyn_cast<GlobalVariable>(Object))
    return V->getAddressSpace() == SharedSpace || V->isConstant();
  if (const auto *Param = dyn_cast<Argument>(Object))
    return Param->hasByValAttr();
  return isa<AllocaInst, ConstantPointerNull, UndefValue>(Object);
}

void findDistinctPointers(const Function &Kernel, KernelInfo &Info) {
  std::set<uint32_t> Written, Read;
  auto Access = [&](const Value *Pointer, std::set<uint32_t> &Set) {
    return all_of(objectsOf(Pointer), [&](const Value *Object) {
      if (std::optional<uint32_t> Index = fieldOf(Object, Info)) {
        Set.insert(*Index);
        return true;
      }
      // A read that cannot be traced gets no mark, and so may alias anything.
      return &Set == &Read || isOutOfReach(Object);
    });
  };
  auto Accounted = [&](const Instruction &I) {
    if (!staysInBlock(I))
      return false;
    if (!I.mayReadOrWriteMemory())
      return true;
    if (isa<LoadInst>(I))
      return Access(I.getOperand(0), Read);
    const auto *Call = dyn_cast<CallInst>(&I);
    if (!Call)
      return Access(I.getOperand(isa<StoreInst>(I)), Written);
    return all_of(Call->args(), [&](const Use &U) {
      return !U->getType()->isPointerTy() ||
             Access(U,
                    Call->onlyReadsMemory(U.getOperandNo()) ? Read : Written);
    });
  };
  if (!all_of(instructions(Kernel), Accounted))
    return;
  for (uint32_t Index : Written)
    Read.erase(Index);
  size_t Count = Written.size() + Read.size();
  if (Written.empty() || Count < 2 || Count > MaxPointers)
    return;
  // The program has said so itself.
  auto Restricted = [&](uint32_t Index) {
    return Kernel.getArg(Info.Fields[Index].Param)->hasNoAliasAttr();
  };
  if (all_of(Written, Restricted) && all_of(Read, Restricted))
    return;
  Info.WrittenPointers.assign(Written.begin(), Written.end());
  Info.ReadPointers.assign(Read.begin(), Read.end());
}

bool applyDistinct(Function &Kernel, const KernelInfo &Info) {
  // Named scopes are uniqued, so a later run agrees with an earlier one.
  LLVMContext &Context = Kernel.getContext();
  MDBuilder Builder(Context);
  MDNode *Domain = Builder.createAliasScopeDomain("jitspec");
  SmallVector<Metadata *> Scopes;
  for (size_t I = 0; I <= Info.WrittenPointers.size(); ++I)
    Scopes.push_back(
        Builder.createAliasScope("jitspec." + std::to_string(I), Domain));
  Metadata *ReadScope = Scopes.back();

  SmallVector<bool> Unchanged;
  for (const Argument &Param : Kernel.args())
    Unchanged.push_back(!Param.hasByValAttr() || isUnchangedStruct(Param));
  auto ScopeOf = [&](const Value *Object) -> Metadata * {
    std::optional<uint32_t> Index = fieldOf(Object, Info);
    if (!Index || !Unchanged[Info.Fields[*Index].Param])
      return nullptr;
    const auto Found = find(Info.WrittenPointers, *Index);
    if (Found != Info.WrittenPointers.end())
      return Scopes[Found - Info.WrittenPointers.begin()];
    return is_contained(Info.ReadPointers, *Index) ? ReadScope : nullptr;
  };

  bool Changed = false;
  for (Instruction &I : instructions(Kernel)) {
    if (!isa<LoadInst, StoreInst>(I))
      continue;
    SmallSetVector<Metadata *, 2> Own;
    for (const Value *Object : objectsOf(getLoadStorePointerOperand(&I)))
      Own.insert(ScopeOf(Object));
    if (Own.empty() || Own.contains(nullptr))
      continue;
    auto Add = [&](unsigned Kind, ArrayRef<Metadata *> List) {
      I.setMetadata(Kind, MDNode::concatenate(I.getMetadata(Kind),
                                              MDNode::get(Context, List)));
    };
    Add(LLVMContext::MD_alias_scope, Own.getArrayRef());
    Add(LLVMContext::MD_noalias, filter_to_vector(Scopes, [&](Metadata *S) {
          return !Own.contains(S);
        }));
    if (isa<LoadInst>(I) && Own.size() == 1 && Own.front() == ReadScope)
      I.setMetadata(LLVMContext::MD_invariant_load, MDNode::get(Context, {}));
    Changed = true;
  }
  return Changed;
}

} // namespace jitspec
