// Clang wants an explicit instantiation to repeat its template's __host__ and
// __device__, and makes no declaration to which they could be added. But it
// overlooks implicit marks. So they are implicit while one is being parsed.

#include "ExplicitInstantiations.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace jitspec;

static void setMarksImplicit(FunctionTemplateDecl &Template, bool Implicit) {
  auto Set = [&](FunctionDecl *F) {
    for (FunctionDecl *D : F->redecls())
      for (Attr *A : D->attrs())
        if (isa<CUDAHostAttr, CUDADeviceAttr>(A))
          A->setImplicit(Implicit);
  };
  Set(Template.getTemplatedDecl());
  for_each(Template.specializations(), Set);
}

void ExplicitInstantiations::declare(FunctionDecl &F) {
  FunctionTemplateDecl *Template = F.getDescribedFunctionTemplate();
  if (Template && F.getIdentifier() && !F.getQualifier())
    ByName[F.getIdentifier()].push_back(Template);
}

void ExplicitInstantiations::hideMarks(const IdentifierInfo &Name) {
  Templates Named = ByName.lookup(&Name);
  auto MarkOf = [](const FunctionTemplateDecl *T) {
    return T->getTemplatedDecl()->getAttr<CUDADeviceAttr>();
  };
  for (FunctionTemplateDecl *T : Named) {
    // To clang, no marks mean the template for the host, if there is one.
    bool HasHostOverload = any_of(Named, [&](FunctionTemplateDecl *Other) {
      return !MarkOf(Other) &&
             Other->getDeclContext()->Equals(T->getDeclContext());
    });
    if (MarkOf(T) && !MarkOf(T)->isImplicit() && !HasHostOverload) {
      setMarksImplicit(*T, true);
      Hidden.push_back(T);
    }
  }
}

void ExplicitInstantiations::see(const Token &Next, tok::TokenKind Previous) {
  if (Now == Stage::AfterSemicolon) {
    for (FunctionTemplateDecl *T : std::exchange(Hidden, {}))
      setMarksImplicit(*T, false);
    Now = Stage::Outside;
  }
  if (Now == Stage::AfterKeyword)
    Now = Next.isOneOf(tok::less, tok::kw_class, tok::kw_struct)
              ? Stage::Outside
              : Stage::Unmarked;

  if (Now == Stage::Outside) {
    if (Next.is(tok::kw_template) &&
        !llvm::is_contained({tok::period, tok::arrow, tok::coloncolon},
                            Previous))
      Now = Stage::AfterKeyword;
  } else if (Next.is(tok::semi)) {
    Now = Stage::AfterSemicolon;
  } else if (Next.is(tok::identifier)) {
    const IdentifierInfo &Name = *Next.getIdentifierInfo();
    if (Previous == tok::l_paren &&
        llvm::is_contained({"host", "device", "global"},
                           Name.getName().trim('_')))
      Now = Stage::AfterSemicolon;
    else
      hideMarks(Name);
  }
}
