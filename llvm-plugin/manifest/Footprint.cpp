#include "Footprint.h"
#include "DeviceModule.h"
#include "Effects.h"
#include "Parameters.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include <set>

using namespace llvm;

namespace jitspec {

std::optional<uint32_t> pointerFieldOf(const Value *Object,
                                       const KernelInfo &Info) {
  std::optional<ParameterPlace> Place = sourceOf(*Object);
  std::optional<uint32_t> Index =
      Place ? Info.findField(Place->Param->getArgNo(), Place->Offset)
            : std::nullopt;
  return Index && Info.Fields[*Index].Kind == FieldKind::Pointer ? Index
                                                                 : std::nullopt;
}

SmallVector<const Use *, 2> addressesOf(const Instruction &I) {
  if (!I.mayReadOrWriteMemory())
    return {};
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return {&I.getOperandUse(isa<StoreInst>(I))};
  SmallVector<const Use *, 2> Pointers;
  for (const Use &U : Call->args())
    if (U->getType()->isPointerTy())
      Pointers.push_back(&U);
  return Pointers;
}

/// Whether no pointer parameter can lead to memory of \p Object that changes.
static bool isOutOfReach(const Value *Object) {
  if (const auto *V = dyn_cast<GlobalVariable>(Object))
    return V->getAddressSpace() == SharedSpace || V->isConstant();
  if (const auto *Param = dyn_cast<Argument>(Object))
    return Param->hasByValAttr();
  return isa<AllocaInst, ConstantPointerNull, UndefValue>(Object);
}

/// Whether it is an atomic whose outcome depends on which thread comes first.
static bool dependsOnOrder(const Instruction &I) {
  const auto *Atomic = dyn_cast<AtomicRMWInst>(&I);
  return Atomic && (Atomic->isFloatingPointOperation() ||
                    Atomic->getOperation() == AtomicRMWInst::Xchg);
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
    const auto *Call = dyn_cast<CallInst>(&I);
    return staysInBlock(I) && all_of(addressesOf(I), [&](const Use *U) {
             bool Reads = Call ? Call->onlyReadsMemory(U->getOperandNo())
                               : isa<LoadInst>(I);
             return Access(*U, Reads ? Read : Written);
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
              all_of(Read, Restricted),
          any_of(instructions(Kernel), dependsOnOrder)};
}

} // namespace jitspec
