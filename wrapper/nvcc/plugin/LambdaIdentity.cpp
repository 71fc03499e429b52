// An identity is the hash of a symbol, mangled with other numbers for lambdas.

#include "LambdaIdentity.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace jitspec;

bool jitspec::isExtendedLambda(const CXXRecordDecl &Lambda) {
  const CXXMethodDecl *Call = Lambda.getLambdaCallOperator();
  const auto *Device = Call ? Call->getAttr<CUDADeviceAttr>() : nullptr;
  return Device && !Device->isImplicit();
}

static const CXXRecordDecl *asLambda(const Decl *D) {
  const auto *Class = dyn_cast<CXXRecordDecl>(D);
  return Class && Class->isLambda() ? Class : nullptr;
}

static bool areAlike(const CXXRecordDecl &A, const CXXRecordDecl &B) {
  auto Parameters = [](const CXXRecordDecl &Lambda) {
    const TypeSourceInfo *Call = Lambda.getLambdaTypeInfo();
    return Call ? Call->getType()
                      .getCanonicalType()
                      ->castAs<FunctionProtoType>()
                      ->getParamTypes()
                : ArrayRef<QualType>();
  };
  return isExtendedLambda(A) == isExtendedLambda(B) &&
         Parameters(A) == Parameters(B);
}

/// Counts the lambdas of the same scope that come before \p Lambda.
static unsigned
countBefore(const CXXRecordDecl &Lambda,
            llvm::function_ref<bool(const CXXRecordDecl &)> If) {
  unsigned Count = 0;
  for (const Decl *D : Lambda.getLexicalDeclContext()->noload_decls()) {
    if (D == &Lambda)
      break;
    const CXXRecordDecl *Other = asLambda(D);
    Count += Other && If(*Other);
  }
  return Count;
}

static UnsignedOrNone numberByOrder(ASTContext &, const NamedDecl *D) {
  const CXXRecordDecl *Lambda = asLambda(D);
  if (!Lambda)
    return std::nullopt;
  return 1 + countBefore(*Lambda, [&](const CXXRecordDecl &Other) {
           return areAlike(*Lambda, Other);
         });
}

static UnsignedOrNone numberByPlace(ASTContext &Context, const NamedDecl *D) {
  const CXXRecordDecl *Lambda = asLambda(D);
  if (!Lambda)
    return std::nullopt;
  const SourceManager &Sources = Context.getSourceManager();
  auto PlacesOf = [&](const CXXRecordDecl &Class) {
    return std::array{Sources.getFileLoc(Class.getLocation()),
                      Sources.getSpellingLoc(Class.getLocation())};
  };
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  for (SourceLocation Place : PlacesOf(*Lambda))
    Place.print(OS, Sources);
  // A macro may repeat its argument.
  OS << ':' << countBefore(*Lambda, [&](const CXXRecordDecl &Other) {
    return PlacesOf(Other) == PlacesOf(*Lambda);
  });
  constexpr unsigned AboveAnyCount = 1U << 30;
  return AboveAnyCount |
         static_cast<unsigned>(llvm::xxh3_64bits(Text) % AboveAnyCount);
}

static std::string mangle(MangleContext &Mangler, const ValueDecl &D) {
  if (!Mangler.shouldMangleDeclName(&D))
    return D.getName().str();
  std::string Symbol;
  llvm::raw_string_ostream OS(Symbol);
  if (const auto *Kernel = dyn_cast<FunctionDecl>(&D))
    Mangler.mangleName(GlobalDecl(Kernel, KernelReferenceKind::Kernel), OS);
  else
    Mangler.mangleName(GlobalDecl(cast<VarDecl>(&D)), OS);
  return Symbol;
}

Identifier::Identifier(ASTContext &Context)
    : Plain(ItaniumMangleContext::create(Context, Context.getDiagnostics())),
      ByPlace(ItaniumMangleContext::create(Context, Context.getDiagnostics(),
                                           numberByPlace)),
      ByOrder(ItaniumMangleContext::create(Context, Context.getDiagnostics(),
                                           numberByOrder)) {}

std::string Identifier::symbolOf(const ValueDecl &D) const {
  return mangle(*Plain, D);
}

std::string Identifier::stableSymbolOf(const ValueDecl &D) const {
  return mangle(*ByPlace, D);
}

Identity Identifier::identityOf(const ValueDecl &D) const {
  return {llvm::xxh3_64bits(mangle(*ByPlace, D)),
          llvm::xxh3_64bits(mangle(*ByOrder, D))};
}
