#include "Parameters.h"
#include "DeviceModule.h"
#include "NamedPass.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace jitspec {

uint32_t parameterSize(const Argument &Param) {
  return Param.getParent()->getDataLayout().getTypeAllocSize(
      Param.hasByValAttr() ? Param.getParamByValType() : Param.getType());
}

bool isUnchangedStruct(const Argument &Param) {
  return Param.hasByValAttr() &&
         (Param.getParent()->getAttributes().hasParamAttr(
              Param.getArgNo(), "nvvm.grid_constant") ||
          isOnlyRead(Param));
}

static std::optional<ParameterPlace>
placeOf(const Value &Pointer, uint64_t Size, const DataLayout &DL) {
  APInt Offset(DL.getIndexTypeSizeInBits(Pointer.getType()), 0);
  const auto *Param =
      dyn_cast<Argument>(Pointer.stripAndAccumulateConstantOffsets(
          DL, Offset, /*AllowNonInbounds=*/true));
  if (!Param || !Param->hasByValAttr() || Offset.isNegative() ||
      Offset.getZExtValue() + Size > parameterSize(*Param))
    return std::nullopt;
  return ParameterPlace{Param, Offset.getZExtValue()};
}

std::optional<ParameterPlace> placeOf(const LoadInst &Load) {
  if (!Load.isSimple())
    return std::nullopt;
  const DataLayout &DL = Load.getDataLayout();
  return placeOf(*Load.getPointerOperand(), DL.getTypeStoreSize(Load.getType()),
                 DL);
}

std::optional<ParameterPlace> sourceOf(const Value &V) {
  if (const auto *Load = dyn_cast<LoadInst>(&V))
    return placeOf(*Load);
  if (const auto *Param = dyn_cast<Argument>(&V);
      Param && !Param->hasByValAttr())
    return ParameterPlace{Param, 0};
  return std::nullopt;
}

static bool forwardCopy(AllocaInst &Local) {
  const DataLayout &DL = Local.getDataLayout();
  MemCpyInst *Copy = nullptr;
  SmallVector<Use *> Defining;
  for (Use &U : Local.uses()) {
    auto *Candidate = dyn_cast<MemCpyInst>(U.getUser());
    if (Candidate && !Copy && &U == &Candidate->getRawDestUse())
      Copy = Candidate;
    else if (!cast<Instruction>(U.getUser())->isLifetimeStartOrEnd())
      continue;
    Defining.push_back(&U);
  }
  std::optional<TypeSize> Size = Local.getAllocationSize(DL);
  if (!Copy || !Size || Copy->isVolatile())
    return false;
  std::optional<ParameterPlace> From = placeOf(*Copy->getSource(), *Size, DL);
  if (!From || !isUnchangedStruct(*From->Param) ||
      commonAlignment(From->Param->getParamAlign().valueOrOne(), From->Offset) <
          Local.getAlign())
    return false;

  // Nothing else may write it. What is read before the copy is undefined.
  for (Use *U : Defining)
    U->set(PoisonValue::get(Local.getType()));
  if (!isOnlyRead(Local)) {
    for (Use *U : Defining)
      U->set(&Local);
    return false;
  }
  for (Use *U : Defining)
    cast<Instruction>(U->getUser())->eraseFromParent();
  IRBuilder<> Builder(&Local);
  Local.replaceAllUsesWith(Builder.CreateConstInBoundsGEP1_64(
      Builder.getInt8Ty(), Local.getFunction()->getArg(From->Param->getArgNo()),
      From->Offset));
  Local.eraseFromParent();
  return true;
}

bool forwardParameterCopies(Function &Kernel) {
  bool Changed = false;
  // Forwarding one copy can reveal a copy of it.
  for (bool Again = true; std::exchange(Again, false);) {
    SmallVector<AllocaInst *> Locals;
    for (Instruction &I : Kernel.getEntryBlock())
      if (auto *Local = dyn_cast<AllocaInst>(&I))
        Locals.push_back(Local);
    for (AllocaInst *Local : Locals)
      if (forwardCopy(*Local))
        Changed = Again = true;
  }
  return Changed;
}

static bool dependsOnlyOnParameters(const Value *V, unsigned Depth = 4) {
  if (isa<ConstantInt>(V) || sourceOf(*V))
    return true;
  if (const auto *Clamp = dyn_cast<MinMaxIntrinsic>(V))
    return isa<ConstantInt>(Clamp->getRHS()) &&
           dependsOnlyOnParameters(Clamp->getLHS(), Depth);
  return Depth && isa<BinaryOperator, CastInst, FreezeInst>(V) &&
         all_of(cast<Instruction>(V)->operand_values(), [&](const Value *Op) {
           return dependsOnlyOnParameters(Op, Depth - 1);
         });
}

SmallVector<Instruction *> divisionsByParameters(Function &Kernel) {
  SmallVector<Instruction *> Divisions;
  for (Instruction &I : instructions(Kernel))
    if (I.isIntDivRem() && I.getType()->isIntegerTy() &&
        !isa<Constant>(I.getOperand(1)) &&
        dependsOnlyOnParameters(I.getOperand(1)))
      Divisions.push_back(&I);
  return Divisions;
}

CallInst *copyParameter(Argument &Param) {
  IRBuilder<> Builder(&Param.getParent()->getEntryBlock().front());
  AllocaInst *Local = Builder.CreateAlloca(Param.getParamByValType());
  Local->setAlignment(
      std::max(Local->getAlign(), Param.getParamAlign().valueOrOne()));
  Param.replaceAllUsesWith(Local);
  return Builder.CreateMemCpy(Local, Local->getAlign(), &Param,
                              Param.getParamAlign(), parameterSize(Param));
}

bool copyChangedParameters(Function &Kernel) {
  bool Changed = false;
  for (Argument &Param : Kernel.args())
    if (Param.hasByValAttr() && !isUnchangedStruct(Param)) {
      copyParameter(Param);
      Changed = true;
    }
  return Changed;
}

/// One that is only handed to a function may need no copy at all.
static bool copyIfStoredTo(Function &F) {
  SmallSetVector<Argument *, 4> Stored;
  for (Instruction &I : instructions(F))
    if (auto *Store = dyn_cast<StoreInst>(&I))
      if (auto *Param = dyn_cast<Argument>(
              getUnderlyingObject(Store->getPointerOperand()));
          Param && Param->hasByValAttr() && !isUnchangedStruct(*Param))
        Stored.insert(Param);
  for (Argument *Param : Stored)
    copyParameter(*Param);
  return !Stored.empty();
}

static bool keepOffStack(Function &F) {
  if (!isKernel(F) || F.hasOptNone())
    return false;
  bool Forwarded = forwardParameterCopies(F);
  return copyIfStoredTo(F) || Forwarded;
}

void keepParametersOffStack(PassBuilder &Builder) {
  Builder.registerScalarOptimizerLateEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(NamedPass<Function>{"jitspec-parameters", keepOffStack});
      });
}

} // namespace jitspec
