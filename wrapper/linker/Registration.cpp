// LLVM writes the code that registers a fatbinary and a list of entries. The
// rest is here: which entries, and the symbols that tell the host linker, and a
// later run of this program, whose device code has been linked.

#include "Registration.h"
#include "Errors.h"
#include "HostModule.h"
#include "LinkMarker.h"
#include "Managed.h"
#include "NvccRegistration.h"
#include "Request.h"
#include "StaticNames.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Frontend/Offloading/OffloadWrapper.h"
#include "llvm/Frontend/Offloading/Utility.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace jitspec;

/// Before the program's own constructors, and so before nvcc's.
constexpr int ConstructorPriority = 101;

/// The section holds the entries of the whole program, which may have several
/// device links. So this makes a list of the entries of \p Objects. Those that
/// the host link leaves out stay zero, which registers nothing.
static offloading::EntryArrayTy
gatherEntries(ArrayRef<const LinkObject *> Objects, const StaticNames &Renamed,
              IRBuilder<> &B, Module &M) {
  constexpr unsigned SymbolNameMember = 5;
  SetVector<StringRef> Names;
  for (const LinkObject *Object : Objects)
    Names.insert_range(startingWith(EntryPrefix, Object->Host.Defined));
  StructType *EntryType = offloading::getEntryTy(M);
  GlobalVariable *List =
      addZeroed(M, ArrayType::get(EntryType, Names.size()), "entries");
  Value *Nothing = addZeroed(M, EntryType, "no.entry");
  for (auto [I, Name] : enumerate(Names)) {
    Value *Entry = weakReference(M, Name);
    Value *Copy = B.CreateConstInBoundsGEP1_64(EntryType, List, I);
    B.CreateMemCpy(Copy, {}, B.CreateSelect(isLinked(B, Entry), Entry, Nothing),
                   {}, M.getDataLayout().getTypeAllocSize(EntryType));
    if (auto New = Renamed.find(Name.drop_front(EntryPrefix.size()));
        New != Renamed.end())
      B.CreateStore(B.CreateGlobalString(New->second),
                    B.CreateStructGEP(EntryType, Copy, SymbolNameMember));
  }
  // LLVM wants a global for the end, too.
  return {List, addZeroed(M, B.getInt8Ty(), "entries.end")};
}

/// Adds a function that registers the fatbinary and all that is in it.
static Expected<Function *> addRegisterAll(const RegistrationJob &Job,
                                           Module &M) {
  const Selection &Selected = Job.Selected;
  Function *RegisterAll = addFunction(M, "register.all");
  IRBuilder<> B(RegisterAll->getEntryBlock().getTerminator());
  StaticNames Renamed = nameStatics(Selected.DeviceObjects);
  bool UsesSection =
      !Job.RuntimePath && Selected.EarlierLinks.empty() && Renamed.empty();
  auto [Begin, End] =
      UsesSection ? offloading::getOffloadEntryArray(M)
                  : gatherEntries(Selected.DeviceObjects, Renamed, B, M);
  // Since CUDA 12, cudart has no functions to register textures and surfaces.
  if (Error E = offloading::wrapCudaBinary(
          M, {Job.Fatbinary.data(), Job.Fatbinary.size()}, {Begin, End},
          /*Suffix=*/"", /*EmitSurfacesAndTextures=*/false))
    return E;
  if (!UsesSection)
    End->replaceAllUsesWith(ConstantExpr::getInBoundsGetElementPtr(
        Begin->getValueType(), Begin, B.getInt64(1)));
  adaptManagedRegistration(M);

  M.getNamedGlobal("llvm.global_ctors")->eraseFromParent();
  auto &Finish =
      cast<CallBase>(*M.getFunction("__cudaRegisterFatBinaryEnd")->user_back());
  B.CreateCall(Finish.getFunction());
  return waitForNvccObjects(Selected.DeviceObjects, *RegisterAll, Finish);
}

/// Makes \p Start do nothing if a later link supersedes this one.
static void allowSuperseding(Function &Start, StringRef Fatbinary) {
  IRBuilder<> B(&Start.getEntryBlock().front());
  Value *Flag = defineByte(*Start.getParent(),
                           SupersededPrefix + contentHash(Fatbinary), 0);
  Value *Superseded = B.CreateIsNotNull(B.CreateLoad(B.getInt8Ty(), Flag));
  Instruction *Then = SplitBlockAndInsertIfThen(Superseded, B.GetInsertPoint(),
                                                /*Unreachable=*/true);
  ReplaceInstWithInst(Then, ReturnInst::Create(Start.getContext()));
}

/// This object will define cudart's functions itself, and GNU ld's --wrap does
/// not redirect the calls of such an object.
static void callWrappersIfLinked(Module &M) {
  for (Function &F : M)
    if (F.isDeclaration() && F.getName().starts_with("__cuda"))
      for (User *U : make_early_inc_range(F.users())) {
        auto &Call = cast<CallBase>(*U);
        IRBuilder<> B(&Call);
        Value *Wrapper = weakReference(M, "__wrap_" + F.getName());
        Call.setCalledOperand(
            B.CreateSelect(isLinked(B, Wrapper), Wrapper, &F));
      }
}

static void defineMarks(const RegistrationJob &Job, Module &M) {
  for (const LinkObject *Object : Job.Selected.DeviceObjects) {
    for (StringRef Name : startingWith(LinkMarkerPrefix, Object->Host.Needed))
      defineByte(M, Name, 0);
    // Two copies of a kernel or a variable are an error of the host link.
    for (StringRef Name : startingWith(ClaimPrefix, Object->Claims))
      if (Job.RuntimePath)
        defineByte(M, Name, 0, /*Weak=*/!Object->registers());
  }
  // This object comes first in the link, so its definition wins.
  for (const LinkObject *Link : Job.Selected.Superseded)
    for (StringRef Name : startingWith(SupersededPrefix, Link->Host.Defined))
      defineByte(M, Name, 1);
}

static Error fill(const RegistrationJob &Job, Module &M) {
  // For runtime/launch's interposers.
  if (Job.RuntimePath)
    define(M, "__jitspec_runtime_path",
           ConstantDataArray::getString(M.getContext(), *Job.RuntimePath));
  if (Job.Fatbinary.empty())
    return Error::success();

  Expected<Function *> Start = addRegisterAll(Job, M);
  if (!Start)
    return Start.takeError();
  appendToGlobalCtors(M, *Start, ConstructorPriority);
  if (Job.RuntimePath) {
    allowSuperseding(**Start, Job.Fatbinary);
    callWrappersIfLinked(M);
  }
  defineMarks(Job, M);
  return Error::success();
}

Expected<std::string>
jitspec::makeRegistrationObject(const RegistrationJob &Job) {
  TimeTraceScope Scope("Make registration object");
  return makeHostObject(Job.HostTriple,
                        [&](Module &M) { return fill(Job, M); });
}
