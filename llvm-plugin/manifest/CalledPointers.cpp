// A function pointer means something only in the module that made it. If a
// kernel does nothing with one but call it, a variant can put a function of its
// own in that place, and no one can tell. Had the kernel stored the pointer,
// the variant's would leak to other modules.

#include "CalledPointers.h"
#include "DeviceModule.h"
#include "Parameters.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include <map>

using namespace llvm;

namespace jitspec {

static bool isOnlyCalled(const Value &Pointer) {
  SmallSetVector<const Value *, 4> Copies;
  Copies.insert(&Pointer);
  for (size_t I = 0; I < Copies.size(); ++I)
    for (const Use &U : Copies[I]->uses()) {
      const User *By = U.getUser();
      const auto *Call = dyn_cast<CallBase>(By);
      if (isa<PHINode, SelectInst>(By))
        Copies.insert(By);
      else if (Call ? !Call->isCallee(&U)
                    : !isa<ICmpInst>(By) ||
                          none_of(By->operands(), IsaPred<ConstantPointerNull>))
        return false;
    }
  return true;
}

/// Whether every read of \p Param that may include the pointer at \p Offset
/// only calls it.
static bool staysInside(const Argument &Param, uint64_t Offset) {
  if (!Param.hasByValAttr())
    return isOnlyCalled(Param);
  const DataLayout &DL = Param.getParent()->getDataLayout();
  SmallVector<const Value *> Places{&Param};
  while (!Places.empty()) {
    for (const User *By : Places.pop_back_val()->users()) {
      if (isa<GetElementPtrInst>(By)) {
        Places.push_back(By);
        continue;
      }
      const auto *Load = dyn_cast<LoadInst>(By);
      if (!Load)
        return false;
      uint64_t Size = DL.getTypeStoreSize(Load->getType());
      std::optional<ParameterPlace> Place = placeOf(*Load);
      // An index into an array of floats does not stray into a pointer.
      bool Apart =
          Place ? Place->Offset + Size <= Offset || Offset + 8 <= Place->Offset
                : Load->getType()->isFloatingPointTy() ||
                      Load->getType()->isIntegerTy(32);
      if (!Apart && !(Place && Place->Offset == Offset && isOnlyCalled(*Load)))
        return false;
    }
  }
  return true;
}

std::vector<CalledPointer> findCalledPointers(Function &Kernel) {
  std::map<std::pair<uint32_t, uint32_t>, const CallBase *> Calls;
  auto Trace = [&](const CallBase &Call) {
    SmallVector<const Value *> Sources;
    getUnderlyingObjects(Call.getCalledOperand(), Sources);
    return all_of(Sources, [&](const Value *Source) {
      std::optional<ParameterPlace> Place = sourceOf(*Source);
      if (!Place || Place->Param->getParent() != &Kernel ||
          !staysInside(*Place->Param, Place->Offset))
        return false;
      const CallBase *First =
          Calls.try_emplace({Place->Param->getArgNo(), Place->Offset}, &Call)
              .first->second;
      return First->getFunctionType() == Call.getFunctionType();
    });
  };
  for (GlobalValue *G : ReferenceGraph().reach({&Kernel}))
    if (auto *F = dyn_cast<Function>(G))
      for (const Instruction &I : instructions(*F))
        if (const auto *Call = dyn_cast<CallBase>(&I))
          if (Call->isIndirectCall() && !Trace(*Call))
            return {};

  std::vector<CalledPointer> Found;
  Found.reserve(Calls.size());
  for (auto [Place, Call] : Calls)
    Found.push_back({Place.first, Place.second, Call});
  return Found;
}

void setCallee(Function &Kernel, uint32_t Param, uint32_t Offset,
               Constant &Target) {
  Argument &Place = *Kernel.getArg(Param);
  if (!Place.hasByValAttr()) {
    Place.replaceAllUsesWith(&Target);
    return;
  }
  // The newest copy is taken first, and earlier ones are copies of it.
  CallInst *Copy = copyParameter(Place);
  IRBuilder<> Builder(Copy->getNextNode());
  Builder.CreateAlignedStore(
      &Target,
      Builder.CreateConstInBoundsGEP1_64(Builder.getInt8Ty(),
                                         Copy->getOperand(0), Offset),
      Align(1));
}

} // namespace jitspec
