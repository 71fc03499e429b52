#include "MaybeConstant.h"
#include "DeviceModule.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace jitspec {

/// Whether a load from \p Object gives what only the GPU can know.
static bool holdsData(const Value *Object, bool WithFacts) {
  if (const auto *Param = dyn_cast<Argument>(Object))
    return isKernel(*Param->getParent()) &&
           !(WithFacts && Param->hasByValAttr());
  if (const auto *V = dyn_cast<GlobalVariable>(Object))
    return !(WithFacts ? V->isConstant() : isImmutable(*V));
  // Before inlining, a pointer from elsewhere may still lead to a local.
  return !WithFacts && !isa<AllocaInst>(Object);
}

bool MaybeConstant::follows(const Instruction &I) const {
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(Load->getPointerOperand(), Objects);
    return !all_of(Objects,
                   [&](const Value *V) { return holdsData(V, WithFacts); });
  }
  if (isa<PHINode, SelectInst>(I))
    return any_of(drop_begin(I.operand_values(), isa<SelectInst>(I)),
                  std::cref(*this));
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return all_of(I.operand_values(), std::cref(*this));
  StringRef Text = operationOf(I);
  if (Text.contains(".sreg.tid.") || Text.contains(".sreg.ctaid."))
    return WithFacts;
  return Text.empty() ||
         (!Text.contains('[') && all_of(Call->args(), std::cref(*this)));
}

MaybeConstant::MaybeConstant(const Function &F, bool WithFacts)
    : WithFacts(WithFacts) {
  if (WithFacts || !isKernel(F))
    Found.insert_range(make_pointer_range(F.args()));
  SmallVector<const User *> Work(make_pointer_range(instructions(F)));
  std::ranges::reverse(Work);
  while (!Work.empty()) {
    const auto *I = cast<Instruction>(Work.pop_back_val());
    if (!Found.contains(I) && follows(*I)) {
      Found.insert(I);
      append_range(Work, I->users());
    }
  }
}

} // namespace jitspec
