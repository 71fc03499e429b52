// The host registers each kernel under the symbol that it expects in the device
// code, but a lambda that only some passes see shifts the symbols of the rest.
// So the first device pass to meet a kernel notes its symbol, and every other
// pass takes that over, as an assembler label. Where all passes agree, nothing
// changes. The same goes for a device variable that is a template's instance.

#include "KernelNames.h"
#include "LambdaIdentity.h"
#include "LambdaPlace.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclGroup.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;
using namespace jitspec;

static bool isRegistered(const ValueDecl &D) {
  if (D.isInvalidDecl() || D.isTemplated())
    return false;
  if (const auto *F = dyn_cast<FunctionDecl>(&D))
    return F->hasAttr<CUDAGlobalAttr>() && !F->isDeleted();
  const auto *V = dyn_cast<VarDecl>(&D);
  auto IsWritten = [](const Attr *A) { return A && !A->isImplicit(); };
  return V && isTemplateInstantiation(V->getTemplateSpecializationKind()) &&
         (IsWritten(V->getAttr<CUDADeviceAttr>()) ||
          IsWritten(V->getAttr<CUDAConstantAttr>()));
}

/// Local classes of one name are numbered too, and have no identity here. If
/// the kernel for one is missing, those for the others may have shifted.
static bool isForLocalClass(const ValueDecl &D) {
  const auto *F = dyn_cast<FunctionDecl>(&D);
  const auto *Arguments = F ? F->getTemplateSpecializationArgs() : nullptr;
  return Arguments && any_of(Arguments->asArray(), [](TemplateArgument A) {
           const CXXRecordDecl *Class =
               A.getKind() == TemplateArgument::Type
                   ? A.getAsType()->getAsCXXRecordDecl()
                   : nullptr;
           return Class && Class->isLocalClass() && !Class->isLambda() &&
                  Class->getASTContext().getManglingNumber(Class) > 1;
         });
}

namespace {
class KernelNamer : public ASTConsumer {
public:
  explicit KernelNamer(PassNotes &Notes) : Notes(Notes) {}

  void Initialize(ASTContext &Context) override {
    Names.emplace(Context);
    IsDevice = Context.getLangOpts().CUDAIsDevice;
  }
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      visit(*D);
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *F) override { meet(*F); }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *V) override { meet(*V); }
  // Code that launches an instance may be generated before the instance is.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *F) override {
    meet(*F);
  }
  void HandleTranslationUnit(ASTContext &Context) override;

private:
  void visit(Decl &D);
  void meet(ValueDecl &D);
  void nameOnDevice(ValueDecl &D);
  void nameOnHost();
  bool claim(ValueDecl &D, StringRef Symbol);
  void reportMissing(const ValueDecl &D, bool NameIsTaken);

  PassNotes &Notes;
  std::optional<Identifier> Names;
  bool IsDevice = false;
  llvm::SetVector<ValueDecl *> Met;
  llvm::StringSet<> Claimed;
};
} // namespace

void KernelNamer::visit(Decl &D) {
  if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(D)) {
    for (Decl *Inner : cast<DeclContext>(D).noload_decls())
      visit(*Inner);
  } else if (auto *F = dyn_cast<FunctionDecl>(&D)) {
    if (F->doesThisDeclarationHaveABody())
      meet(*F);
  } else if (auto *V = dyn_cast<VarDecl>(&D)) {
    meet(*V);
  }
}

void KernelNamer::meet(ValueDecl &D) {
  if (!isRegistered(D) || !Met.insert(&D) || !IsDevice)
    return;
  nameOnDevice(D);
  if (auto *Kernel = dyn_cast<FunctionDecl>(&D))
    noteLambdaPlace(*Kernel);
}

/// Gives \p D the \p Symbol, unless there is none or this pass has used it.
bool KernelNamer::claim(ValueDecl &D, StringRef Symbol) {
  if (Symbol.empty() || !Claimed.insert(Symbol).second)
    return false;
  if (Symbol != Names->symbolOf(D))
    D.addAttr(AsmLabelAttr::CreateImplicit(D.getASTContext(), Symbol));
  return true;
}

void KernelNamer::nameOnDevice(ValueDecl &D) {
  Identity Id = Names->identityOf(D);
  std::string Symbol = Names->symbolOf(D);
  if (Id.Place == Id.Order) // It has no lambda.
    return Notes.addSymbol(Id, Symbol);

  Notes.exchange([&] {
    if (StringRef Noted = Notes.symbolByPlace(Id); !Noted.empty())
      Symbol = Noted;
    else if (Noted = Notes.symbolByOrder(Id);
             !Noted.empty() && !Claimed.contains(Noted))
      Symbol = Noted;
    else if (Notes.hasSymbol(Symbol))
      Symbol = Names->stableSymbolOf(D);
    Notes.addSymbol(Id, Symbol);
  });
  if (!claim(D, Symbol))
    reportMissing(D, /*NameIsTaken=*/true);
}

/// By now the host's own symbols are fixed, so a label changes only what is
/// registered.
void KernelNamer::nameOnHost() {
  SmallVector<ValueDecl *> Unplaced;
  for (ValueDecl *D : Met) {
    const auto *F = dyn_cast<FunctionDecl>(D);
    if ((!F || F->isDefined()) &&
        !claim(*D, Notes.symbolByPlace(Names->identityOf(*D))))
      Unplaced.push_back(D);
  }
  // A lambda may be written twice, in the two branches of an #if.
  for (ValueDecl *D : Unplaced) {
    if (claim(*D, Notes.symbolByOrder(Names->identityOf(*D))))
      continue;
    bool NameIsTaken =
        Notes.hasSymbol(Names->symbolOf(*D)) || isForLocalClass(*D);
    if (NameIsTaken || isa<FunctionDecl>(D))
      reportMissing(*D, NameIsTaken);
  }
}

void KernelNamer::reportMissing(const ValueDecl &D, bool NameIsTaken) {
  DiagnosticsEngine &Diags = D.getASTContext().getDiagnostics();
  unsigned Message =
      NameIsTaken
          ? Diags.getCustomDiagID(
                DiagnosticsEngine::Error,
                "%0 is not compiled for every GPU arch, and its symbol would "
                "be that of another instance's; do not let its use depend on "
                "__CUDA_ARCH__")
          : Diags.getCustomDiagID(
                DiagnosticsEngine::Warning,
                "kernel %0 is compiled only for the host, so a launch of it "
                "will fail; do not let its use depend on __CUDA_ARCH__");
  const auto *F = dyn_cast<FunctionDecl>(&D);
  SourceLocation Use = F ? F->getPointOfInstantiation() : SourceLocation();
  Diags.Report(Use.isValid() ? Use : D.getLocation(), Message) << &D;
}

void KernelNamer::HandleTranslationUnit(ASTContext &Context) {
  if (!IsDevice && Notes.hasDevicePass() &&
      !Context.getDiagnostics().hasErrorOccurred())
    nameOnHost();
}

std::unique_ptr<ASTConsumer> jitspec::makeKernelNamer(PassNotes &Notes) {
  return std::make_unique<KernelNamer>(Notes);
}
