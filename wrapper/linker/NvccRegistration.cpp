#include "NvccRegistration.h"
#include "HostModule.h"
#include "NvccObject.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace jitspec;

static void exportToHostLink(Function &F, GlobalValue::LinkageTypes Linkage) {
  F.setLinkage(Linkage);
  F.setVisibility(GlobalValue::HiddenVisibility);
}

static IRBuilder<> onlyIf(Value *Condition, Instruction &Before) {
  return IRBuilder<>(SplitBlockAndInsertIfThen(Condition, Before.getIterator(),
                                               /*Unreachable=*/false));
}

/// Defines \p Stub to jump to nvcc's stub of \p Kernel. Its address must stand
/// for the kernel too, so it is registered as well.
static void addForeignStub(StringRef Stub, StringRef Kernel, CallBase &Finish) {
  Module &M = *Finish.getModule();
  if (M.getFunction(Stub))
    return;
  Function *Thunk = addFunction(M, Stub, {}, /*IsVariadic=*/true);
  exportToHostLink(*Thunk, GlobalValue::WeakAnyLinkage);
  Thunk->addFnAttr("thunk");
  IRBuilder<> B(Thunk->getEntryBlock().getTerminator());
  B.CreateCall(M.getOrInsertFunction(Kernel, Thunk->getFunctionType()))
      ->setTailCallKind(CallInst::TCK_MustTail);

  B.SetInsertPoint(&Finish);
  Value *Name = B.CreateGlobalString(Kernel);
  Value *Null = ConstantPointerNull::get(B.getPtrTy());
  B.CreateCall(M.getFunction("__cudaRegisterFunction"),
               {Finish.getArgOperand(0), Thunk, Name, Name, B.getInt32(~0U),
                Null, Null, Null, Null, Null});
}

/// Defines the function that an object's constructor calls. It keeps the
/// callback for \p Finish, and reports to \p Arrive.
static void addRegisterFunction(StringRef Name, Function &Arrive,
                                CallBase &Finish) {
  Module &M = *Finish.getModule();
  IRBuilder<> B(&Finish);
  Value *Slot = addZeroed(M, B.getPtrTy(), "callback");
  Value *Callback = B.CreateLoad(B.getPtrTy(), Slot);
  onlyIf(B.CreateIsNotNull(Callback), Finish)
      .CreateCall(Finish.getFunctionType(), Callback, Finish.getArgOperand(0));

  Function *Register = addFunction(M, Name, B.getPtrTy());
  exportToHostLink(*Register, GlobalValue::ExternalLinkage);
  B.SetInsertPoint(Register->getEntryBlock().getTerminator());
  B.CreateStore(Register->getArg(0), Slot);
  B.CreateCall(&Arrive);
}

Function *jitspec::waitForNvccObjects(ArrayRef<const LinkObject *> Objects,
                                      Function &RegisterAll, CallBase &Finish) {
  SetVector<StringRef> Names;
  for (const LinkObject *Object : Objects) {
    Names.insert_range(startingWith(NvccRegisterPrefix, Object->Claims));
    for (const auto &[Stub, Kernel] : Object->ForeignStubs)
      addForeignStub(Stub, Kernel, Finish);
  }
  if (Names.empty())
    return &RegisterAll;

  // It is called as a constructor, and by each object that the host link took.
  Module &M = *Finish.getModule();
  Function *Arrive = addFunction(M, "arrive");
  Instruction &Return = *Arrive->getEntryBlock().getTerminator();
  IRBuilder<> B(&Return);
  Value *Awaited = B.getInt32(0);
  for (StringRef Name : Names) {
    addRegisterFunction(Name, *Arrive, Finish);
    Value *Variable = weakReference(
        M, NvccWrapperPrefix + Name.substr(NvccRegisterPrefix.size()));
    Awaited = B.CreateAdd(Awaited,
                          B.CreateZExt(isLinked(B, Variable), B.getInt32Ty()));
  }
  Value *Counter = addZeroed(M, B.getInt32Ty(), "arrivals");
  Value *Earlier = B.CreateLoad(B.getInt32Ty(), Counter);
  B.CreateStore(B.CreateAdd(Earlier, B.getInt32(1)), Counter);
  onlyIf(B.CreateICmpEQ(Earlier, Awaited), Return).CreateCall(&RegisterAll);
  return Arrive;
}
