// The part of BodyLinker for PTX and cubins. To LLVM such a body is only a
// declaration, and what it calls must stay under the name that it uses.

#include "BodyLibrary.h"
#include "BodyLinker.h"
#include "BodyTypes.h"
#include "Errors.h"
#include "Hazards.h"
#include "PtxText.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace jitspec {

static constexpr StringLiteral Displaced = "$displaced";

/// Gives \p F a name that a library uses, whoever has it now.
static void claimName(Function &F, StringRef Name) {
  if (GlobalValue *Holder = F.getParent()->getNamedValue(Name))
    Holder->setName(Name + Displaced);
  F.setName(Name);
}

Expected<Function *> BodyLinker::addLibrary(const Body &New, FunctionType *Type,
                                            Function *Default) {
  if (Default)
    if (Error E = checkParameters(New.Entry, *Default))
      return E;
  if (Error E = checkTypes(New, *Type))
    return E;
  Function *&Entry = Added[{New.Code.Bytes, New.Entry}];
  if (Entry)
    return Entry;
  Expected<LibrarySymbols> Symbols = readLibrary(New, GPU);
  if (!Symbols)
    return Symbols.takeError();
  Expected<std::string> Bound = New.Kind == BodyKind::PTX
                                    ? bindLibrary(New.Code.Bytes, Program)
                                    : New.Code.Bytes;
  if (!Bound)
    return Bound.takeError();

  std::string Symbol = New.Entry;
  if (is_contained(Imports, M.getFunction(Symbol))) {
    if (New.Kind != BodyKind::PTX)
      return makeError("two bodies have an entry named '" + demangle(Symbol) +
                       "', and a cubin's cannot be renamed");
    Symbol += "$body" + std::to_string(Imports.size());
    renameSymbol(*Bound, New.Entry, Symbol);
  }

  for (const std::string &Name : Symbols->NeededFunctions) {
    Function *Own =
        Default && namesDefault(Name) ? Default : M.getFunction(Name);
    if (isProvidedByDriver(Name) || is_contained(Imports, Own))
      continue;
    if (!Own || Own->isDeclaration() ||
        (Own != Default && Own->hasLocalLinkage()))
      return makeError("unresolved symbol '" + demangle(Name) + "'");
    if (Error E = Own->materialize())
      return E;
    if (Own == Default) {
      if (M.getFunction(Name))
        return makeError("two PTX or cubin bodies cannot both call a "
                         "jitspec_default of one signature");
      ValueToValueMapTy Map;
      Own = CloneFunction(Default, Map);
      Own->setName(Name);
    }
    Exports.push_back(Own);
  }
  if (!is_contained(Libraries, *Bound))
    Libraries.push_back(std::move(*Bound));
  Entry = Function::Create(Type, GlobalValue::ExternalLinkage, "", M);
  claimName(*Entry, Symbol);
  return Imports.emplace_back(Entry);
}

void BodyLinker::copyInterface(Function &Import, AttributeList From) {
  Import.setAttributes(From.removeFnAttributes(Import.getContext()));
  Import.setConvergent();
}

void BodyLinker::forwardExports() {
  SmallVector<Function *> Kept;
  for (Function *Export : Exports) {
    Function *New = Replacements.lookup(Export);
    if (!New) {
      Kept.push_back(Export);
      continue;
    }
    // With its name gone, a library or a forwarder has taken its place.
    if (Export->getName().ends_with(Displaced))
      continue;
    Function *Forwarder = Function::Create(Export->getFunctionType(),
                                           GlobalValue::ExternalLinkage, "", M);
    claimName(*Forwarder, Export->getName().str());
    copyInterface(*Forwarder, Export->getAttributes());
    IRBuilder<> Builder(BasicBlock::Create(M.getContext(), "", Forwarder));
    CallInst *Call = Builder.CreateCall(
        New, SmallVector<Value *>(make_pointer_range(Forwarder->args())));
    Call->setAttributes(Forwarder->getAttributes());
    Builder.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
    Kept.push_back(Forwarder);
  }
  Exports = std::move(Kept);
}

} // namespace jitspec
