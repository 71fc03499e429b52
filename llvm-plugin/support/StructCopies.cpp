#include "StructCopies.h"
#include "DeviceModule.h"
#include "NamedPass.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

// Not for all code, as a misaligned struct would then fault, as it does with
// nvcc.
static cl::opt<bool> Enabled("jitspec-widen-copies",
                             cl::desc("Copy small structs as vectors"));

namespace jitspec {

bool trustsAlignmentOfStructs() { return Enabled; }

/// The vector that can do \p Copy, or null.
static Type *vectorFor(const MemTransferInst &Copy) {
  constexpr uint64_t MostBytes = 32;
  std::optional<APInt> Length = Copy.getLengthInBytes();
  uint64_t Size = Length ? Length->getLimitedValue() : 0;
  Align Both = std::min(Copy.getDestAlign().valueOrOne(),
                        Copy.getSourceAlign().valueOrOne());
  uint64_t Word = std::min<uint64_t>(commonAlignment(Both, Size).value(), 8);
  if (Copy.isVolatile() || !Size || Size > MostBytes || Word < 4)
    return nullptr;
  return FixedVectorType::get(IntegerType::get(Copy.getContext(), Word * 8),
                              Size / Word);
}

/// SROA does better with the parts of a local, and facts with those of a
/// parameter. A device function's pointer may turn out to be either.
static bool isUsedWhole(const Value *Pointer) {
  const Value *Object = getUnderlyingObject(Pointer);
  if (const auto *Param = dyn_cast<Argument>(Object))
    return isKernel(*Param->getParent()) && !Param->hasByValAttr();
  return !isa<AllocaInst>(Object) ||
         all_of(Object->users(), [](const User *By) {
           const auto *Copy = dyn_cast<MemTransferInst>(By);
           return Copy ? vectorFor(*Copy) != nullptr
                       : isa<LifetimeIntrinsic>(By);
         });
}

static bool widenAll(Function &F) {
  if (!Enabled || !F.getParent()->getTargetTriple().isNVPTX() || F.hasOptNone())
    return false;
  SmallVector<MemTransferInst *> Copies;
  for (Instruction &I : instructions(F))
    if (auto *Copy = dyn_cast<MemTransferInst>(&I);
        Copy && vectorFor(*Copy) && isUsedWhole(Copy->getRawDest()) &&
        isUsedWhole(Copy->getRawSource()))
      Copies.push_back(Copy);
  for (MemTransferInst *Copy : Copies) {
    IRBuilder<> Builder(Copy);
    Builder.CreateAlignedStore(
        Builder.CreateAlignedLoad(vectorFor(*Copy), Copy->getRawSource(),
                                  Copy->getSourceAlign().valueOrOne()),
        Copy->getRawDest(), Copy->getDestAlign().valueOrOne());
    Copy->eraseFromParent();
  }
  return !Copies.empty();
}

/// By then MemCpyOpt has removed the copies that are needless.
void widenStructCopies(PassBuilder &Builder) {
  Builder.registerScalarOptimizerLateEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(NamedPass<Function>{"jitspec-struct-copies", widenAll});
      });
}

} // namespace jitspec
