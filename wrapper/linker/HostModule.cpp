#include "HostModule.h"
#include "Errors.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace jitspec;

Expected<std::string>
jitspec::makeHostObject(StringRef HostTriple,
                        function_ref<Error(Module &)> Fill) {
  Triple Host(HostTriple.empty() ? sys::getDefaultTargetTriple()
                                 : HostTriple.str());
  std::string Message;
  const Target *HostTarget = TargetRegistry::lookupTarget(Host, Message);
  if (!HostTarget)
    return makeError(Message);
  TargetOptions Options;
  Options.UseInitArray = true;
  std::unique_ptr<TargetMachine> Machine(
      HostTarget->createTargetMachine(Host, "", "", Options, Reloc::PIC_));

  LLVMContext Context;
  Module M("jitspec-registration", Context);
  M.setTargetTriple(Host);
  M.setDataLayout(Machine->createDataLayout());
  if (Error E = Fill(M))
    return E;

  SmallString<0> Object;
  raw_svector_ostream OS(Object);
  legacy::PassManager Passes;
  if (Machine->addPassesToEmitFile(Passes, OS, nullptr,
                                   CodeGenFileType::ObjectFile))
    return makeError("cannot write an object for " + Host.str());
  Passes.run(M);
  return Object.str().str();
}

Function *jitspec::addFunction(Module &M, const Twine &Name,
                               ArrayRef<Type *> Parameters, bool IsVariadic) {
  LLVMContext &Context = M.getContext();
  Function *F = Function::Create(
      FunctionType::get(Type::getVoidTy(Context), Parameters, IsVariadic),
      GlobalValue::InternalLinkage, Name, M);
  ReturnInst::Create(Context, BasicBlock::Create(Context, "", F));
  return F;
}

GlobalVariable *jitspec::addZeroed(Module &M, Type *Type, const Twine &Name) {
  return new GlobalVariable(M, Type, /*isConstant=*/false,
                            GlobalValue::InternalLinkage,
                            Constant::getNullValue(Type), Name);
}

static GlobalVariable *getOrAddHidden(Module &M, const Twine &Name, Type *Type,
                                      GlobalValue::LinkageTypes Linkage,
                                      Constant *Value) {
  return M.getOrInsertGlobal(Name.str(), Type, [&] {
    auto *V =
        new GlobalVariable(M, Type, /*isConstant=*/false, Linkage, Value, Name);
    V->setVisibility(GlobalValue::HiddenVisibility);
    return V;
  });
}

GlobalVariable *jitspec::define(Module &M, const Twine &Name, Constant *Value,
                                bool Weak) {
  return getOrAddHidden(
      M, Name, Value->getType(),
      Weak ? GlobalValue::WeakAnyLinkage : GlobalValue::ExternalLinkage, Value);
}

GlobalVariable *jitspec::defineByte(Module &M, const Twine &Name, uint8_t Value,
                                    bool Weak) {
  return define(M, Name,
                ConstantInt::get(Type::getInt8Ty(M.getContext()), Value), Weak);
}

Constant *jitspec::weakReference(Module &M, const Twine &Name) {
  return getOrAddHidden(M, Name, Type::getInt8Ty(M.getContext()),
                        GlobalValue::ExternalWeakLinkage, nullptr);
}

/// In a position-independent file, gold gives the file's address, and not null,
/// for a hidden symbol that is missing.
Value *jitspec::isLinked(IRBuilder<> &B, Value *Reference) {
  return B.CreateICmpNE(
      Reference,
      weakReference(*B.GetInsertBlock()->getModule(), "__jitspec_missing"));
}
