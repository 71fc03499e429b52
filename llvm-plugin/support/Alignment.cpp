#include "Alignment.h"
#include "DeviceModule.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace jitspec {

/// No access needs more.
static constexpr Align Widest = Align::Constant<16>();

using VariableSet = SmallPtrSet<const GlobalValue *, 8>;

/// Adds those of \p Space to \p Crowded, if padding could take them past \p
/// Limit.
template <class Range>
static void noteCrowding(Range &&All, unsigned Space, uint64_t Limit,
                         VariableSet &Crowded) {
  auto InSpace = make_filter_range(All, [&](const GlobalValue *G) {
    return G->getAddressSpace() == Space && !G->isDeclaration();
  });
  uint64_t Padded = 0;
  for (const GlobalValue *G : InSpace)
    Padded +=
        alignTo(G->getDataLayout().getTypeAllocSize(G->getValueType()), Widest);
  if (Padded > Limit)
    Crowded.insert_range(InSpace);
}

static VariableSet findCrowded(Module &M) {
  constexpr uint64_t ConstantMemory = 64 << 10;
  VariableSet Crowded;
  noteCrowding(make_pointer_range(M.globals()), ConstantSpace, ConstantMemory,
               Crowded);
  ReferenceGraph References;
  for (Function &Kernel : make_filter_range(M, isKernel))
    noteCrowding(References.reach({&Kernel}), SharedSpace, MostSharedBytes,
                 Crowded);
  return Crowded;
}

namespace {

class Aligner {
public:
  explicit Aligner(Module &M) : M(M) {}

  /// Returns the alignment that an access through \p Pointer can count on.
  Align fit(const Value *Pointer, MaybeAlign Claimed) {
    Align Wanted = Claimed.valueOrOne(), Given = Wanted;
    SmallVector<const Value *> Objects;
    if (Wanted > 1)
      getUnderlyingObjects(Pointer, Objects);
    for (const Value *Object : Objects)
      if (MaybeAlign Own = raise(*const_cast<Value *>(Object), Wanted))
        Given =
            std::min(Given, commonAlignment(*Own, offsetIn(*Object, Pointer)));
    return Given;
  }

private:
  /// 0 if it is not fixed.
  uint64_t offsetIn(const Value &Object, const Value *Pointer) const {
    int64_t Offset = 0;
    return GetPointerBaseWithConstantOffset(Pointer, Offset,
                                            M.getDataLayout()) == &Object
               ? Offset
               : 0;
  }

  /// Returns what \p Object has then, if it is laid out here.
  MaybeAlign raise(Value &Object, Align Wanted) {
    Wanted = std::min(Wanted, Widest);
    if (auto *Local = dyn_cast<AllocaInst>(&Object)) {
      Local->setAlignment(std::max(Local->getAlign(), Wanted));
      return Local->getAlign();
    }
    if (auto *Param = dyn_cast<Argument>(&Object);
        Param && Param->hasByValAttr())
      return Param->getParamAlign();
    auto *V = dyn_cast<GlobalVariable>(&Object);
    if (!V || V->isDeclaration())
      return std::nullopt;
    if (V->getPointerAlignment(M.getDataLayout()) < Wanted) {
      if (!Crowded)
        Crowded = findCrowded(M);
      if (!Crowded->contains(V))
        V->setAlignment(Wanted);
    }
    return V->getPointerAlignment(M.getDataLayout());
  }

  Module &M;
  std::optional<VariableSet> Crowded;
};

} // namespace

void alignVariables(Module &M) {
  if (!M.getTargetTriple().isNVPTX())
    return;
  for (GlobalVariable &V : M.globals())
    if (V.getAddressSpace() == SharedSpace && V.isDeclaration() &&
        V.getValueType()->isArrayTy() &&
        !V.getValueType()->getArrayNumElements())
      V.setAlignment(std::max(V.getAlign().valueOrOne(), Widest));
  Aligner Layout(M);
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      if (Value *Pointer = getLoadStorePointerOperand(&I)) {
        Align Given = Layout.fit(Pointer, getLoadStoreAlignment(&I));
        if (!I.isAtomic())
          setLoadStoreAlignment(&I, Given);
      }
      if (auto *Bulk = dyn_cast<MemIntrinsic>(&I))
        Bulk->setDestAlignment(
            Layout.fit(Bulk->getRawDest(), Bulk->getDestAlign()));
      if (auto *Copy = dyn_cast<MemTransferInst>(&I))
        Copy->setSourceAlignment(
            Layout.fit(Copy->getRawSource(), Copy->getSourceAlign()));
    }
}

} // namespace jitspec
