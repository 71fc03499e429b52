#include "NamedSpaces.h"
#include "DeviceModule.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace jitspec {

/// 0, which is the generic one, if it is not known.
static unsigned spaceOfObject(const Value *Object) {
  if (const auto *Param = dyn_cast<Argument>(Object))
    return isKernel(*Param->getParent()) && !Param->hasByValAttr() &&
                   !Param->getType()->getPointerAddressSpace()
               ? GlobalSpace
               : 0;
  const auto *V = dyn_cast<GlobalVariable>(Object);
  return V && V->getAddressSpace() != ConstantSpace ? V->getAddressSpace() : 0;
}

static unsigned spaceOf(const Value *Pointer) {
  SmallVector<const Value *> Objects = objectsOf(Pointer);
  return !Objects.empty() && all_equal(map_range(Objects, spaceOfObject))
             ? spaceOfObject(Objects.front())
             : 0;
}

static void nameForMatrix(CallInst &Access) {
  unsigned Space = spaceOf(Access.getArgOperand(0));
  if (!Space)
    return;
  IRBuilder<> Builder(&Access);
  Type *Named = Builder.getPtrTy(Space);
  Access.setArgOperand(
      0, Builder.CreateAddrSpaceCast(Access.getArgOperand(0), Named));
  Access.removeParamAttr(0, Attribute::NonNull); // Shared memory starts at 0.
  Access.setCalledFunction(Intrinsic::getOrInsertDeclaration(
      Access.getModule(), Access.getIntrinsicID(), Named));
}

/// LLVM 22 cannot give an atomic both a space and a scope. Without one, it is
/// atomic for the whole GPU, and nothing else reaches shared memory.
static void dropScope(CallInst &Atomic, StringRef Name) {
  using Op = AtomicRMWInst;
  Op::BinOp Operation = StringSwitch<Op::BinOp>(Name)
                            .StartsWith("add.gen.f", Op::FAdd)
                            .StartsWith("add.gen.i", Op::Add)
                            .StartsWith("and.gen", Op::And)
                            .StartsWith("or.gen", Op::Or)
                            .StartsWith("xor.gen", Op::Xor)
                            .StartsWith("min.gen", Op::Min)
                            .StartsWith("max.gen", Op::Max)
                            .StartsWith("inc.gen", Op::UIncWrap)
                            .StartsWith("dec.gen", Op::UDecWrap)
                            .StartsWith("exch.gen", Op::Xchg)
                            .Default(Op::BAD_BINOP);
  if (Operation == Op::BAD_BINOP ||
      spaceOf(Atomic.getArgOperand(0)) != SharedSpace)
    return;
  // This is what clang makes of an atomic without a scope.
  Atomic.replaceAllUsesWith(IRBuilder<>(&Atomic).CreateAtomicRMW(
      Operation, Atomic.getArgOperand(0), Atomic.getArgOperand(1), {},
      AtomicOrdering::SequentiallyConsistent));
  Atomic.eraseFromParent();
}

void nameAddressSpaces(Module &M) {
  for (Function &F : M) {
    StringRef Name = F.getName();
    bool IsAtomic = Name.consume_front("llvm.nvvm.atomic.");
    bool IsMatrix = Name.starts_with("llvm.nvvm.wmma.") &&
                    (Name.contains(".load.") || Name.contains(".store."));
    if (!(IsAtomic || IsMatrix) ||
        F.getArg(0)->getType()->getPointerAddressSpace())
      continue;
    for (User *By : make_early_inc_range(F.users()))
      if (IsAtomic)
        dropScope(*cast<CallInst>(By), Name);
      else
        nameForMatrix(*cast<CallInst>(By));
  }
}

} // namespace jitspec
