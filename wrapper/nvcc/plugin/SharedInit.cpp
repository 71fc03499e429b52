// nvcc accepts a __shared__ variable whose constructor does something, such as
// cuda::barrier, and does not run the constructor. Clang rejects it, with an
// error that cannot be turned off.
//
// Our __shared__ macro adds the attribute of this plugin. It marks the variable
// as an alias, the one kind of local that Sema leaves uninitialized, also when
// it instantiates a template. Code generation ignores that mark on a local, and
// gives it shared memory as it would any other.

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Sema/ParsedAttr.h"

using namespace clang;

static bool mayNeedConstruction(QualType Type) {
  if (Type->isDependentType())
    return true;
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  // A class template may not have been instantiated yet.
  return Class &&
         (!Class->hasDefinition() || !Class->hasTrivialDefaultConstructor() ||
          !Class->hasTrivialDestructor());
}

/// An alias may not have one, and Sema is yet to see it.
static bool initializerFollows(const VarDecl &Var) {
  const ASTContext &Context = Var.getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  std::optional<Token> Next = Lexer::findNextToken(
      Sources.getSpellingLoc(Var.getEndLoc()), Sources, Context.getLangOpts());
  return Next && Next->isOneOf(tok::equal, tok::l_brace, tok::l_paren);
}

namespace {
struct NotConstructedInfo : ParsedAttrInfo {
  NotConstructedInfo() {
    static constexpr Spelling Names[] = {
        {ParsedAttr::AS_GNU, "jitspec_not_constructed"}};
    Spellings = Names;
  }

  AttrHandling handleDeclAttribute(Sema &, Decl *D,
                                   const ParsedAttr &) const override {
    auto *Var = dyn_cast<VarDecl>(D);
    if (Var && Var->isLocalVarDecl() && !Var->hasExternalStorage() &&
        mayNeedConstruction(Var->getType()) && !initializerFollows(*Var))
      Var->addAttr(AliasAttr::CreateImplicit(D->getASTContext(), ""));
    return AttributeApplied;
  }
};
} // namespace

static ParsedAttrInfoRegistry::Add<NotConstructedInfo>
    Registration("jitspec-shared", "Leaves __shared__ variables unconstructed");
