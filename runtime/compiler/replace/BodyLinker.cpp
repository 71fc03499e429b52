// A replacement is semantics, not an optimization, so whatever cannot be
// honoured is an error. Bitcode is linked in and takes over the calls of the
// function it replaces; PTX and cubins become declarations that the assembler
// resolves. What the new code reaches must be as free of hazards as the kernel.

#include "BodyLinker.h"
#include "BodyBitcode.h"
#include "Errors.h"
#include "Hazards.h"
#include "Isolate.h"
#include "Replaceable.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

namespace jitspec {

bool BodyLinker::namesDefault(StringRef Symbol) {
  return FunctionName::of(Symbol).Base == "jitspec_default";
}

static Error mismatch(StringRef Symbol, StringRef Has, StringRef Wanted) {
  return makeError("'" + FunctionName::of(Symbol).Plain +
                   "' has the wrong signature: " + Has + " in place of " +
                   Wanted);
}

/// Mangled names tell apart what LLVM's types do not, such as two pointers.
Error BodyLinker::checkParameters(StringRef Symbol, const Function &Model) {
  std::string Has = FunctionName::of(Symbol).Parameters;
  std::string Wanted = FunctionName::of(Model.getName()).Parameters;
  if (!Has.empty() && !Wanted.empty() && Has != Wanted)
    return mismatch(Symbol, Has, Wanted);
  return Error::success();
}

Error BodyLinker::checkSignature(const Function &F, const Function &Model) {
  if (Error E = checkParameters(F.getName(), Model))
    return E;
  if (signatureOf(F) != signatureOf(Model))
    return mismatch(F.getName(), signatureOf(F), signatureOf(Model));
  return Error::success();
}

static Error checkVariable(const GlobalVariable &V, const Module &Program) {
  const GlobalVariable *Own = Program.getNamedGlobal(V.getName());
  if (!Own || Own->isDeclaration())
    return Error::success();
  const DataLayout &DL = Program.getDataLayout();
  uint64_t Size =
      V.getValueType()->isSized() ? DL.getTypeAllocSize(V.getValueType()) : 0;
  if (V.getType() != Own->getType() ||
      (Size && Size != DL.getTypeAllocSize(Own->getValueType())))
    return makeError("the body and the program declare '" +
                     demangle(V.getName()) +
                     "' with different sizes or memory spaces");
  return Error::success();
}

Expected<Function *> BodyLinker::addBitcode(const Body &New,
                                            Function *Default) {
  std::unique_ptr<Module> Code;
  if (Error E = readBodyBitcode(New.Code.Bytes, M.getContext()).moveInto(Code))
    return E;
  Function *Entry = Code->getFunction(New.Entry);
  if (!Entry || Entry->isDeclaration())
    return makeError("the body has no function '" + New.Entry + "'");
  Error Faults = Default ? checkSignature(*Entry, *Default) : Error::success();
  auto Note = [&](Error E) {
    Faults = joinErrors(std::move(Faults), std::move(E));
  };
  // Each body gets names of its own, which the link then leaves alone.
  std::string Suffix = std::to_string(M.size());
  Entry->setName("__jitspec_body" + Suffix);
  for (Function &F : *Code) {
    if (!F.isDeclaration())
      continue;
    if (Default && namesDefault(F.getName())) {
      Note(checkSignature(F, *Default));
      F.setName("__jitspec_default" + Suffix);
    } else if (const Function *Own = M.getFunction(F.getName())) {
      Note(checkSignature(F, *Own));
    }
  }
  for (const GlobalVariable &V : Code->globals())
    if (V.isDeclaration())
      Note(checkVariable(V, M));
  if (Faults)
    return Faults;

  Code->setDataLayout(M.getDataLayout());
  if (Linker::linkModules(M, std::move(Code)))
    return makeError("the body cannot be linked with the program");
  if (Function *Call = M.getFunction("__jitspec_default" + Suffix))
    Defaults.emplace_back(Call, Default);
  return M.getFunction("__jitspec_body" + Suffix);
}

Error BodyLinker::checkReach(Function &Root, StringRef What) {
  GlobalSet Reached;
  if (Error E = loadReach({&Root}).moveInto(Reached))
    return E;
  Reached.remove_if([&](GlobalValue *G) { return is_contained(Imports, G); });
  HazardFinder Finder;
  for (GlobalValue *G : Reached)
    if (G->isDeclaration() && is_contained(Finder.find(GlobalSet(&G, &G + 1)),
                                           Hazard::ExternalSymbol))
      return makeError("unresolved symbol '" + demangle(G->getName()) + "'");
  if (std::vector<Hazard> Hazards = Finder.find(Reached); !Hazards.empty())
    return makeError(What + " cannot be compiled into a kernel: it " +
                     explain(Hazards.front()));
  return Error::success();
}

Error BodyLinker::isolate(const KernelInfo &Kernel,
                          const CompileRequest &Request) {
  Function *Entry = M.getFunction(Kernel.Name);
  if (!Entry)
    return makeError("the bitcode has no kernel '" + Kernel.Name + "'");
  SmallVector<Function *> Olds, News;
  for (const Body &New : Request.Bodies) {
    Olds.push_back(M.getFunction(New.Replaces));
    if (!Olds.back() || !isReplaceable(*Olds.back()))
      return makeError("the program has no replaceable function '" +
                       demangle(New.Replaces) + "'");
  }
  for (auto [New, Old] : zip(Request.Bodies, Olds)) {
    if (Error E =
            add(New, Old->getFunctionType(), Old).moveInto(News.emplace_back()))
      return E;
    if (News.back()->isDeclaration())
      copyInterface(*News.back(), Old->getAttributes());
    Replacements[Old] = News.back();
  }
  for (auto [New, Old] : zip(News, Olds))
    Old->replaceAllUsesWith(New);
  for (auto [Call, Default] : Defaults)
    Call->replaceAllUsesWith(Default);
  for (Function *New : News)
    if (Error E = checkReach(*New, "the body"))
      return E;
  if (!Request.Callees.empty())
    if (Error E = setCallees(*Entry, Request.Callees))
      return E;
  forwardExports();
  for (Function *Export : Exports)
    if (Error E = checkReach(*Export, "'" + demangle(Export->getName()) + "'"))
      return E;
  return isolateKernel(M, Kernel, Exports);
}

Expected<Function *> BodyLinker::add(const Body &New, FunctionType *Type,
                                     Function *Default) {
  if (New.Kind == BodyKind::Source || New.Entry.empty())
    return makeError("a body must be compiled on its own before a kernel is");
  return New.Kind == BodyKind::Bitcode ? addBitcode(New, Default)
                                       : addLibrary(New, Type, Default);
}

} // namespace jitspec
