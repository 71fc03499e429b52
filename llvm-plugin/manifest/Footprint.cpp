#include "Footprint.h"
#include "DeviceModule.h"
#include "Effects.h"
#include "Parameters.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include <set>

using namespace llvm;

namespace jitspec {

std::optional<uint32_t> pointerFieldOf(const Value *Object,
                                       const KernelInfo &Info) {
  if (std::optional<ParameterPlace> Place = sourceOf(*Object))
    for (auto [I, F] : enumerate(Info.Fields))
      if (F.Param == Place->Param->getArgNo() && F.Offset == Place->Offset &&
          F.Kind == FieldKind::Pointer)
        return I;
  return std::nullopt;
}

SmallVector<const Value *> objectsOf(const Value *Pointer) {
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

Footprint findFootprint(const Function &Kernel, const KernelInfo &Info) {
  std::set<uint32_t> Written, Read;
  auto Access = [&](const Value *Pointer, std::set<uint32_t> &Set) {
    return all_of(objectsOf(Pointer), [&](const Value *Object) {
      if (std::optional<uint32_t> Index = pointerFieldOf(Object, Info)) {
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
    return {};
  for (uint32_t Index : Written)
    Read.erase(Index);
  auto Restricted = [&](uint32_t Index) {
    return Kernel.getArg(Info.Fields[Index].Param)->hasNoAliasAttr();
  };
  return {{Written.begin(), Written.end()},
          {Read.begin(), Read.end()},
          !Written.empty() && all_of(Written, Restricted) &&
              all_of(Read, Restricted)};
}

} // namespace jitspec
