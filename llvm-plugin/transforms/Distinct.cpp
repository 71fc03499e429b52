// `noalias` on a parameter says that nothing else touches its memory during the
// call, which is false of a kernel: other threads do, and LLVM would move such
// accesses across barriers. Alias scopes say only what the guard checks, that
// accesses through different pointers do not overlap, and barriers still order
// them all. They also reach pointers inside structs.
//
// Memory that no thread writes can be read through the non-coherent cache.

#include "Distinct.h"
#include "DeviceModule.h"
#include "Footprint.h"
#include "Parameters.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace jitspec {

bool applyDistinct(Function &Kernel, const KernelInfo &Info, const Facts &F) {
  const Footprint Touched =
      F.ByBounds ? Info.Touched.boundedPart() : Info.Touched;
  if (!Touched.allowsDistinct())
    return false;
  bool ReadsAreUnwritten = Touched.Written == Info.Touched.Written;

  // Named scopes are uniqued, so a later run agrees with an earlier one.
  LLVMContext &Context = Kernel.getContext();
  MDBuilder Builder(Context);
  MDNode *Domain = Builder.createAliasScopeDomain("jitspec");
  SmallVector<Metadata *> Scopes;
  for (size_t I = 0; I <= Touched.Written.size(); ++I)
    Scopes.push_back(
        Builder.createAliasScope("jitspec." + std::to_string(I), Domain));
  Metadata *ReadScope = Scopes.back();

  SmallVector<bool> Unchanged;
  for (const Argument &Param : Kernel.args())
    Unchanged.push_back(!Param.hasByValAttr() || isUnchangedStruct(Param));
  auto ScopeOf = [&](const Value *Object) -> Metadata * {
    std::optional<uint32_t> Index = pointerFieldOf(Object, Info);
    if (!Index || !Unchanged[Info.Fields[*Index].Param])
      return nullptr;
    const auto Found = find(Touched.Written, *Index);
    if (Found != Touched.Written.end())
      return Scopes[Found - Touched.Written.begin()];
    return is_contained(Touched.Read, *Index) ? ReadScope : nullptr;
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
    if (isa<LoadInst>(I) && ReadsAreUnwritten && Own.size() == 1 &&
        Own.front() == ReadScope)
      I.setMetadata(LLVMContext::MD_invariant_load, MDNode::get(Context, {}));
    Changed = true;
  }
  return Changed;
}

} // namespace jitspec
