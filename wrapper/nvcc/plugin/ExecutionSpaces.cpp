#include "ExecutionSpaces.h"
#include "ArchConditionals.h"
#include "LaterOverload.h"
#include "PassNotes.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/CXXInheritance.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace jitspec;

static bool runsOnDevice(const FunctionDecl *F) {
  return F->hasAttr<CUDADeviceAttr>();
}

static bool runsOnHost(const FunctionDecl *F) {
  return F->hasAttr<CUDAHostAttr>() || !runsOnDevice(F);
}

static bool isKernel(const FunctionDecl *F) {
  return F->hasAttr<CUDAGlobalAttr>();
}

static bool haveSameSpace(const FunctionDecl *A, const FunctionDecl *B) {
  return runsOnDevice(A) == runsOnDevice(B) && runsOnHost(A) == runsOnHost(B) &&
         isKernel(A) == isKernel(B);
}

static bool differOnlyInMarks(Sema &S, FunctionDecl &New, FunctionDecl &Old) {
  return !S.IsOverload(&New, &Old, /*UseMemberUsingDeclRules=*/false,
                       /*ConsiderCudaAttrs=*/false);
}

template <class Mark>
static void copyMark(const FunctionDecl &From, FunctionDecl &To) {
  if (const auto *Found = From.getAttr<Mark>())
    for (FunctionDecl *D : To.redecls())
      if (!D->hasAttr<Mark>())
        D->addAttr(Found->clone(To.getASTContext()));
}

static void copyMarks(const FunctionDecl &From, FunctionDecl &To) {
  copyMark<CUDAHostAttr>(From, To);
  copyMark<CUDADeviceAttr>(From, To);
}

/// Names a function in the same way in every pass.
static uint64_t signatureOf(const FunctionDecl &F) {
  SmallString<256> Text;
  llvm::raw_svector_ostream OS(Text);
  F.printQualifiedName(OS);
  for (const ParmVarDecl *Parameter : F.parameters())
    OS << ',' << Parameter->getType().getCanonicalType().getUnqualifiedType();
  return llvm::xxh3_64bits(Text);
}

/// `template <> int f(int)` takes its marks from the template, if all templates
/// of that name agree.
static void inheritFromTemplate(FunctionDecl &New,
                                ArrayRef<FunctionDecl *> Namesakes) {
  unsigned Lists = New.getNumTemplateParameterLists();
  if (!Lists || !New.getTemplateParameterList(Lists - 1)->empty() ||
      New.getDescribedFunctionTemplate())
    return;
  auto Templates = make_filter_range(Namesakes, [](const FunctionDecl *F) {
    return F->getDescribedFunctionTemplate();
  });
  if (!Templates.empty() && all_of(Templates, [&](const FunctionDecl *F) {
        return haveSameSpace(F, *Templates.begin());
      })) {
    copyMarks(**Templates.begin(), New);
    copyMark<CUDAGlobalAttr>(**Templates.begin(), New);
  }
}

/// Whether clang would take \p New, which differs from \p Old in its marks
/// alone, for an overload that its author may well have meant.
static bool mayBeOverload(const FunctionDecl &New, const FunctionDecl &Old,
                          bool IsDefinition) {
  if (New.getQualifier() || (runsOnHost(&New) && runsOnDevice(&New)) ||
      (runsOnHost(&Old) && runsOnDevice(&Old)))
    return false;
  const SourceManager &Sources = Old.getASTContext().getSourceManager();
  if (Old.isDefined() || Sources.isInSystemHeader(Old.getLocation()) ||
      New.hasAttr<CUDAHostAttr>() || Old.hasAttr<CUDAHostAttr>())
    return true;
  if (IsDefinition && runsOnDevice(&Old))
    return deviceOverloadFollows(New);
  return !New.getFriendObjectKind() && !Old.getFriendObjectKind();
}

/// \returns whether \p New declares a function again.
bool ExecutionSpaces::inheritFromDeclaration(FunctionDecl &New,
                                             Functions Namesakes,
                                             bool IsDefinition) {
  auto Same = to_vector(make_filter_range(Namesakes, [&](FunctionDecl *Old) {
    return differOnlyInMarks(S, New, *Old);
  }));
  bool IsInClass = isa<CXXMethodDecl>(New) && !New.getQualifier();
  if (Same.size() == 1 && !IsInClass && !isKernel(Same[0]) &&
      !haveSameSpace(&New, Same[0]) &&
      !mayBeOverload(New, *Same[0], IsDefinition)) {
    // To clang this would be a host function, and so the host may call it.
    if (IsDefinition && !New.getQualifier() && !runsOnDevice(&New) &&
        !runsOnHost(Same[0]))
      New.addAttr(CUDAHostAttr::CreateImplicit(S.Context));
    copyMarks(*Same[0], New);
    copyMarks(New, *Same[0]);
  }
  return !Same.empty();
}

/// Takes a widening back when the other side gets a function of its own.
void ExecutionSpaces::narrowOverloads(FunctionDecl &New, Functions Namesakes) {
  bool IsDevicePass = S.getLangOpts().CUDAIsDevice;
  if (IsDevicePass ? New.getQualifier() || !runsOnHost(&New) : runsOnHost(&New))
    return;
  for (FunctionDecl *Old : Namesakes) {
    if (!Widened.contains(Old->getCanonicalDecl()) ||
        (!IsDevicePass && !differOnlyInMarks(S, New, *Old)))
      continue;
    Widened.erase(Old->getCanonicalDecl());
    for (FunctionDecl *D : Old->redecls())
      erase_if(D->getAttrs(), [](const Attr *A) {
        return isa<CUDAHostAttr, CUDADeviceAttr>(A) && A->isImplicit();
      });
  }
}

/// The virtual function that \p Method would override but for their marks.
static const CXXMethodDecl *hiddenBaseOf(Sema &S, CXXMethodDecl &Method) {
  const CXXMethodDecl *Found = nullptr;
  auto Search = [&](const CXXBaseSpecifier *Base, CXXBasePath &) {
    if (const CXXRecordDecl *Class = Base->getType()->getAsCXXRecordDecl())
      for (NamedDecl *D : Class->lookup(Method.getDeclName()))
        if (auto *Other = dyn_cast<CXXMethodDecl>(D);
            Other && Other->isVirtual() && !Other->isConstexpr() &&
            !haveSameSpace(&Method, Other) &&
            differOnlyInMarks(S, Method, *Other))
          Found = Other;
    return Found != nullptr;
  };
  CXXBasePaths Paths;
  if (Method.getParent()->isPolymorphic())
    Method.getParent()->lookupInBases(Search, Paths);
  return Found;
}

static bool isWidenedForDevice(const FunctionDecl *F) {
  return F && runsOnDevice(F) && F->getAttr<CUDADeviceAttr>()->isImplicit();
}

bool ExecutionSpaces::shouldWiden(FunctionDecl &New, Functions Namesakes) {
  auto *Method = dyn_cast<CXXMethodDecl>(&New);
  if (!S.getLangOpts().CUDAIsDevice)
    return !runsOnDevice(&New) && !New.isConstexpr() &&
           (Notes.hasDeviceFunction(signatureOf(New)) ||
            (Method && isWidenedForDevice(hiddenBaseOf(S, *Method))));

  // Marks decide what overrides what, and here no notes say who else changes.
  if (Method &&
      (Method->isVirtualAsWritten() || Method->getParent()->isPolymorphic() ||
       Method->getParent()->hasAnyDependentBases()))
    return false;
  return !runsOnHost(&New) &&
         Conditionals.covers(New.getAttr<CUDADeviceAttr>()->getLocation()) &&
         none_of(Namesakes, [&](const FunctionDecl *F) {
           return runsOnHost(F) && !Widened.contains(F->getCanonicalDecl());
         });
}

void ExecutionSpaces::declare(FunctionDecl &New, bool IsDefinition) {
  if (New.isInvalidDecl() || isKernel(&New) || isLambdaCallOperator(&New) ||
      isa<CXXDeductionGuideDecl>(New))
    return;
  SmallVector<FunctionDecl *> Namesakes;
  for (NamedDecl *D :
       New.getDeclContext()->getRedeclContext()->lookup(New.getDeclName()))
    if (FunctionDecl *F = D->getAsFunction(); F && !F->isImplicit())
      Namesakes.push_back(F);

  if (S.getLangOpts().CUDAIsDevice && !New.isConstexpr())
    Declared.push_back(&New);
  narrowOverloads(New, Namesakes);
  if (inheritFromDeclaration(New, Namesakes, IsDefinition))
    return;
  inheritFromTemplate(New, Namesakes);
  if (isKernel(&New) || !shouldWiden(New, Namesakes))
    return;
  if (!New.hasAttr<CUDAHostAttr>())
    New.addAttr(CUDAHostAttr::CreateImplicit(S.Context));
  if (!runsOnDevice(&New))
    New.addAttr(CUDADeviceAttr::CreateImplicit(S.Context));
  Widened.insert(&New);
}

void ExecutionSpaces::checkOverrides(const CXXRecordDecl &Class) {
  if (S.getLangOpts().CUDAIsDevice || Class.isDependentContext() ||
      !Class.isPolymorphic())
    return;
  for (CXXMethodDecl *Method : Class.methods()) {
    if (Method->isImplicit() || Method->size_overridden_methods())
      continue;
    const CXXMethodDecl *Base = hiddenBaseOf(S, *Method);
    // It is an error if it did override before we changed the base.
    auto Level = isWidenedForDevice(Base) ? DiagnosticsEngine::Error
                                          : DiagnosticsEngine::Warning;
    if (Base)
      S.Diag(Method->getLocation(),
             S.Diags.getCustomDiagID(Level,
                                     "%q0 does not override %q1, as they "
                                     "differ in __host__ or __device__"))
          << Method << Base;
  }
}

void ExecutionSpaces::noteDeviceFunctions() {
  // With an overload for each side, the host's must stay as it is.
  llvm::MapVector<uint64_t, bool> HasHostOverload;
  for (const FunctionDecl *F : Declared)
    HasHostOverload[signatureOf(*F)] |= !runsOnDevice(F);
  for (auto [Signature, Has] : HasHostOverload)
    if (!Has)
      Notes.addDeviceFunction(Signature);
}
