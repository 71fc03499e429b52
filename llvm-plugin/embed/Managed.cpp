// Our __managed__ macro makes a __device__ variable in a section of a special
// name: unlike an annotation, that also reaches the IR for a declaration.
//
// On the device an attribute in the PTX is all it takes. On the host the
// variable has no address until the driver has loaded its module. So it becomes
// a function, which has cudart load the module on first use and returns the
// address that cudart then writes into the variable's record.

#include "Managed.h"
#include "Errors.h"
#include "Relocatable.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Frontend/Offloading/Utility.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace jitspec;

constexpr StringLiteral ManagedSection = "jitspec_managed";
constexpr StringLiteral RegisterManagedVar = "__cudaRegisterManagedVar";

/// A record is two pointers: the variable's address, then its module's handle.
static Value *handleSlot(IRBuilder<> &B, Value *Record) {
  return B.CreateConstInBoundsGEP1_32(B.getPtrTy(), Record, 1);
}

/// Both kinds of registration have the handle first and the name fourth.
static void registerAsManaged(CallBase &Old, Value *Record, Value *Size) {
  IRBuilder<> B(&Old);
  Value *Handle = Old.getArgOperand(0), *Name = Old.getArgOperand(3);
  Value *No = B.getInt32(0);
  Value *Args[] = {Handle, Record, Name, Name, No, Size, No, No};
  auto *Type = FunctionType::get(
      B.getVoidTy(), map_to_vector(Args, [](Value *V) { return V->getType(); }),
      /*isVarArg=*/false);
  B.CreateStore(Handle, handleSlot(B, Record));
  B.CreateCall(Old.getModule()->getOrInsertFunction(RegisterManagedVar, Type),
               Args);
  Old.eraseFromParent();
}

void jitspec::adaptManagedRegistration(Module &M) {
  Function *ForHip = M.getFunction(RegisterManagedVar);
  if (!ForHip)
    return;
  ForHip->setName("");
  for (User *U : make_early_inc_range(ForHip->users())) {
    auto &Call = cast<CallBase>(*U);
    registerAsManaged(Call, Call.getArgOperand(1), Call.getArgOperand(4));
  }
  ForHip->eraseFromParent();
}

/// The global that has \p U as its whole initializer, if there is one.
static GlobalVariable *holderOf(User *U) {
  return U->hasOneUse() ? dyn_cast<GlobalVariable>(U->user_back()) : nullptr;
}

/// Registers \p Record in place of \p V: by a call, or with RDC by an entry.
static void moveRegistration(GlobalVariable &V, GlobalVariable &Record) {
  constexpr unsigned EntryFlags = 3, EntryAddress = 4, EntryAuxAddress = 8;
  for (User *U : SmallVector<User *>(V.users())) {
    if (auto *Call = dyn_cast<CallBase>(U);
        Call && Call->getCalledOperand()->getName() == "__cudaRegisterVar") {
      registerAsManaged(*Call, &Record, Call->getArgOperand(5));
    } else if (GlobalVariable *Entry = holderOf(U);
               Entry && Entry->getSection() == "llvm_offload_entries") {
      auto Fields = map_to_vector(U->operand_values(),
                                  [](Value *F) { return cast<Constant>(F); });
      Fields[EntryFlags] = ConstantInt::get(
          Fields[EntryFlags]->getType(), offloading::OffloadGlobalManagedEntry);
      Fields[EntryAddress] = Fields[EntryAuxAddress] = &Record;
      Entry->setInitializer(
          ConstantStruct::get(cast<StructType>(U->getType()), Fields));
    }
  }
}

static void defineAccessor(Function &Accessor, GlobalVariable &Record) {
  LLVMContext &Context = Accessor.getContext();
  auto *Entry = BasicBlock::Create(Context, "", &Accessor);
  auto *Load = BasicBlock::Create(Context, "load", &Accessor);
  auto *Done = BasicBlock::Create(Context, "done", &Accessor);
  IRBuilder<> B(Entry);
  auto ReadAddress = [&] {
    LoadInst *Address = B.CreateLoad(B.getPtrTy(), &Record);
    Address->setAtomic(AtomicOrdering::Acquire);
    return Address;
  };
  Value *Known = ReadAddress();
  B.CreateCondBr(B.CreateIsNull(Known), Load, Done);

  B.SetInsertPoint(Load);
  B.CreateCall(Accessor.getParent()->getOrInsertFunction(
                   "__cudaInitModule", B.getInt8Ty(), B.getPtrTy()),
               B.CreateLoad(B.getPtrTy(), handleSlot(B, &Record)));
  B.CreateRet(ReadAddress());

  B.SetInsertPoint(Done);
  B.CreateRet(Known);
}

static void findHolders(Constant &C, SetVector<GlobalVariable *> &Holders) {
  for (User *U : C.users())
    if (auto *Holder = dyn_cast<GlobalVariable>(U))
      Holders.insert(Holder);
    else if (auto *Outer = dyn_cast<Constant>(U))
      findHolders(*Outer, Holders);
}

/// Clang fills a local such as `void *Args[] = {&V}` from a private constant.
/// Stores do that instead. No other initializer can wait for the address.
static Error removeFromInitializers(GlobalVariable &V) {
  SetVector<GlobalVariable *> Holders;
  findHolders(V, Holders);
  for (GlobalVariable *Holder : Holders) {
    if (!Holder->hasPrivateLinkage() || !Holder->isConstant() ||
        !all_of(Holder->users(), IsaPred<MemCpyInst>))
      return makeError("the address of the __managed__ variable '" +
                       demangle(V.getName()) +
                       "' is not a constant, and cannot initialize '" +
                       demangle(Holder->getName()) + "'");
    for (User *U : make_early_inc_range(Holder->users())) {
      auto *Copy = cast<MemCpyInst>(U);
      IRBuilder<>(Copy).CreateAlignedStore(Holder->getInitializer(),
                                           Copy->getRawDest(),
                                           Copy->getDestAlign().valueOrOne());
      Copy->eraseFromParent();
    }
    Holder->eraseFromParent();
  }
  return Error::success();
}

static Error lowerOnHost(GlobalVariable &V) {
  Module &M = *V.getParent();
  auto *Pointer = PointerType::getUnqual(M.getContext());
  Function *Accessor =
      Function::Create(FunctionType::get(Pointer, /*isVarArg=*/false),
                       V.getLinkage(), V.getName() + ".managed", M);
  Accessor->setVisibility(V.getVisibility());
  Accessor->setDoesNotThrow();
  if (!V.isDeclaration()) {
    auto *Type = ArrayType::get(Pointer, 2);
    auto *Record = new GlobalVariable(
        M, Type, /*isConstant=*/false, V.getLinkage(),
        Constant::getNullValue(Type), V.getName() + ".managed.record");
    Record->setVisibility(V.getVisibility());
    moveRegistration(V, *Record);
    defineAccessor(*Accessor, *Record);
  }

  dropUsedExternals(M);
  removeFromUsedLists(M, [&](Constant *C) { return C == &V; });
  if (Error E = removeFromInitializers(V))
    return E;
  convertUsersOfConstantsToInstructions(&V);
  V.removeDeadConstantUsers();
  while (!V.use_empty()) {
    Use &U = *V.use_begin();
    auto *At = cast<Instruction>(U.getUser());
    auto *Phi = dyn_cast<PHINode>(At);
    BasicBlock *From = Phi ? Phi->getIncomingBlock(U) : nullptr;
    Value *Address =
        IRBuilder<>(Phi ? From->getTerminator() : At).CreateCall(Accessor);
    if (Phi)
      Phi->setIncomingValueForBlock(From, Address);
    else
      U.set(Address);
  }
  V.eraseFromParent();
  return Error::success();
}

static void lowerOnDevice(GlobalVariable &V) {
  V.setSection("");
  if (V.isDeclaration())
    return;
  V.setConstant(false);
  V.setExternallyInitialized(true);
  LLVMContext &Context = V.getContext();
  Metadata *Annotation[] = {
      ValueAsMetadata::get(&V), MDString::get(Context, "managed"),
      ValueAsMetadata::get(ConstantInt::get(Type::getInt32Ty(Context), 1))};
  V.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(MDNode::get(Context, Annotation));
}

Error jitspec::lowerManagedVariables(Module &M) {
  SmallVector<GlobalVariable *> Managed;
  for (GlobalVariable &V : M.globals())
    if (V.getSection() == ManagedSection)
      Managed.push_back(&V);
  for (GlobalVariable *V : Managed)
    if (M.getTargetTriple().isNVPTX())
      lowerOnDevice(*V);
    else if (Error E = lowerOnHost(*V))
      return E;
  return Error::success();
}
