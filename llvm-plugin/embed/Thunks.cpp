#include "Thunks.h"
#include "Errors.h"
#include "FileIO.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace jitspec {

static cl::opt<std::string>
    ThunksPath("jitspec-thunks", cl::value_desc("file"),
               cl::desc("The bitcode through which host code calls cudart"));
static cl::opt<std::string>
    RuntimePath("jitspec-runtime", cl::value_desc("file"),
                cl::desc("Where that code looks for libjitspec first"));

constexpr StringLiteral ThunkPrefix = "__jitspec_thunk_";
constexpr StringLiteral Connect = "__jitspec_connect";
/// Before the program's own constructors, and before any module is registered.
constexpr int ConnectPriority = 100;

/// Makes \p Thunks fit into \p M, and into a link that has them many times.
static void adapt(Module &Thunks, const Module &M) {
  Constant *Path = ConstantDataArray::getString(M.getContext(), RuntimePath);
  Thunks.getNamedGlobal("__jitspec_own_runtime")->replaceInitializer(Path);
  for (GlobalObject &G : Thunks.global_objects())
    if (!G.isDeclaration() && !G.hasLocalLinkage()) {
      G.setLinkage(GlobalValue::LinkOnceAnyLinkage);
      G.setComdat(Thunks.getOrInsertComdat(G.getName()));
    }
  // The file's own flags decide how all its code is generated.
  for (NamedMDNode &Node : make_early_inc_range(Thunks.named_metadata()))
    Thunks.eraseNamedMetadata(&Node);
  Thunks.setTargetTriple(M.getTargetTriple());
  Thunks.setDataLayout(M.getDataLayout());
}

static bool redirectCalls(Module &M, const Module &Thunks) {
  bool Any = false;
  for (Function &F : M) {
    if (!F.isDeclaration() || !F.hasExternalLinkage())
      continue;
    if (std::string Name = (ThunkPrefix + F.getName()).str();
        !F.use_empty() && Thunks.getFunction(Name)) {
      F.setName(Name);
      F.setSubprogram(nullptr);
      Any = true;
    } else if (Thunks.getFunction(F.getName()) && F.hasDefaultVisibility()) {
      // Without PIE, the thunks would get the address of a stub in the program.
      F.setDSOLocal(false);
    }
  }
  return Any;
}

Error addThunks(Module &M) {
  if (ThunksPath.empty() || M.getFunction(Connect))
    return Error::success();
  std::string Bitcode;
  if (Error E = readWholeFile(ThunksPath).moveInto(Bitcode))
    return E;
  std::unique_ptr<Module> Thunks;
  if (Error E = parseBitcodeFile({Bitcode, ThunksPath}, M.getContext())
                    .moveInto(Thunks))
    return withContext(ThunksPath, std::move(E));
  if (Thunks->getTargetTriple().getArch() != M.getTargetTriple().getArch() ||
      !redirectCalls(M, *Thunks))
    return Error::success();

  adapt(*Thunks, M);
  M.getOrInsertFunction(Connect, Type::getVoidTy(M.getContext()));
  if (Linker::linkModules(M, std::move(Thunks), Linker::LinkOnlyNeeded))
    return makeError("cannot link '" + ThunksPath + "'");
  appendToGlobalCtors(M, M.getFunction(Connect), ConnectPriority);
  return Error::success();
}

} // namespace jitspec
