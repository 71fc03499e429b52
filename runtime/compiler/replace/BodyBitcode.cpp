// A body is linked into every kernel that reaches it, so whatever it defines is
// copied many times. That is harmless for code and tables, and wrong for state.
// Optimizing the body alone shows which of its variables are only tables.

#include "BodyBitcode.h"
#include "BodyEntry.h"
#include "DeviceModule.h"
#include "DeviceTarget.h"
#include "Embedding.h"
#include "Errors.h"
#include "Optimizer.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace jitspec {

Expected<std::unique_ptr<Module>> readBodyBitcode(StringRef Bytes,
                                                  LLVMContext &Context) {
  Expected<std::unique_ptr<Module>> M =
      parseBitcodeFile({Bytes, "body"}, Context);
  if (!M)
    return withContext("the body's bitcode is damaged", M.takeError());
  std::string Faults;
  raw_string_ostream OS(Faults);
  if (verifyModule(**M, &OS))
    return makeError("the body's bitcode is damaged: " +
                     StringRef(Faults).split('\n').first);
  if ((*M)->getTargetTriple().getArch() != Triple::nvptx64)
    return makeError("the body's bitcode is for '" +
                     (*M)->getTargetTriple().str() +
                     "', not for an NVIDIA GPU");
  return M;
}

static Error linkLibdevice(Module &M, const Toolkit &Kit) {
  if (none_of(M, [](const Function &F) {
        return F.isDeclaration() && F.getName().starts_with("__nv_");
      }))
    return Error::success();
  auto File = MemoryBuffer::getFile(Kit.Libdevice);
  if (!File)
    return makeError("the body needs the CUDA toolkit's libdevice, which was "
                     "not found");
  auto Library = getOwningLazyBitcodeModule(std::move(*File), M.getContext());
  if (!Library)
    return withContext(Kit.Libdevice, Library.takeError());
  (*Library)->setTargetTriple(M.getTargetTriple());
  (*Library)->setDataLayout(M.getDataLayout());
  if (Linker::linkModules(M, std::move(*Library), Linker::LinkOnlyNeeded))
    return makeError("the body cannot be linked with libdevice");
  return Error::success();
}

/// A header that the program includes too may define what the program has.
static void deferToProgram(Module &M, const SharedVariables &Sharing,
                           const Function &Entry) {
  for (const ReplaceableInfo &Other : Sharing.Program.Replaceables)
    if (Function *F = M.getFunction(Other.Name);
        F && F != &Entry && !F->hasLocalLinkage()) {
      F->deleteBody();
      F->setComdat(nullptr);
    }
  for (GlobalVariable &V : M.globals()) {
    if (!isDeviceState(V))
      continue;
    const VariableInfo *Shared =
        Sharing.find({V.getName(), V.hasLocalLinkage(),
                      M.getDataLayout().getTypeAllocSize(V.getValueType())});
    V.setComdat(nullptr);
    V.setExternallyInitialized(false);
    V.setLinkage(Shared ? GlobalValue::ExternalLinkage
                        : GlobalValue::InternalLinkage);
    if (!Shared)
      continue;
    // Whether it can change is for the program to say.
    V.setConstant(false);
    V.setInitializer(nullptr);
    V.setName(Shared->Name);
  }
}

Error finishBitcode(Body &Given, const SharedVariables &Sharing, Arch GPU,
                    const Toolkit &Kit) {
  const ModuleInfo &Program = Sharing.Program;
  LLVMContext Context;
  std::unique_ptr<Module> M;
  if (Error E = readBodyBitcode(Given.Code.Bytes, Context).moveInto(M))
    return E;
  std::vector<std::string> Exported;
  for (const Function &F : *M)
    if (!F.isDeclaration() && !isKernel(F) && !F.isDiscardableIfUnused())
      Exported.push_back(F.getName().str());
  if (Error E = chooseEntry(Given, Exported).moveInto(Given.Entry))
    return E;
  Function &Entry = *M->getFunction(Given.Entry);
  std::optional<Arch> Built = expectedToOptional(
      Arch::parse(Entry.getFnAttribute("target-cpu").getValueAsString()));
  if (Built && !compilesFor(*Built, GPU))
    return makeError("bitcode for " + Built->str() + " cannot run on " +
                     GPU.str());

  CodegenFlags Flags = Program.Flags;
  Flags.OptLevel = 3;
  auto Target = DeviceTarget::create(*M, Program.Target, Flags);
  if (!Target)
    return Target.takeError();
  StripDebugInfo(*M);
  if (Error E = linkLibdevice(*M, Kit))
    return E;
  deferToProgram(*M, Sharing, Entry);
  for (StringRef Name : {"llvm.used", "llvm.compiler.used"})
    if (GlobalVariable *List = M->getNamedGlobal(Name))
      List->eraseFromParent();
  if (Error E = keepOnly(*M, {&Entry}))
    return E;
  internalizeFunctions(*M);
  Entry.setLinkage(GlobalValue::ExternalLinkage);
  optimize(**Target);

  for (GlobalVariable &V : M->globals()) {
    if (!isDeviceState(V) || V.isConstant())
      continue;
    if (!isOnlyRead(V))
      return makeError("a body cannot have a variable of its own that changes "
                       "('" +
                       demangle(V.getName()) +
                       "'); define it in the program, and declare it extern");
    V.setConstant(true);
  }
  while (!M->named_metadata_empty())
    M->named_metadata_begin()->eraseFromParent();
  M->setSourceFileName("");
  Given.Code.Bytes = writeBitcode(*M);
  return Error::success();
}

} // namespace jitspec
