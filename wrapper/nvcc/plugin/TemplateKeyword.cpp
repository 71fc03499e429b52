// The keyword does no harm where it is not needed. So it goes between
// `>::` and any name that the program has given to a member template, if
// `<...>(` follows.

#include "TemplateKeyword.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;
using namespace jitspec;

void TemplateKeyword::declare(const FunctionDecl &F) {
  if (isa<CXXMethodDecl>(F) && F.getDescribedFunctionTemplate() &&
      F.getIdentifier() && F.getDeclContext()->isDependentContext() &&
      !F.getASTContext().getSourceManager().isInSystemHeader(F.getLocation()))
    MemberTemplates.insert(F.getIdentifier());
}

bool TemplateKeyword::isTemplateCall(Lookahead &Ahead) const {
  if (Ahead[0].isNot(tok::identifier) ||
      !MemberTemplates.contains(Ahead[0].getIdentifierInfo()) ||
      Ahead[1].isNot(tok::less))
    return false;
  int Angles = 1, Parentheses = 0;
  unsigned I = 2;
  for (; Angles > 0 && Parentheses >= 0; ++I) {
    Token T = Ahead[I];
    if (T.isAnnotation() ||
        T.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::ampamp,
                  tok::pipepipe, tok::question, tok::eof))
      return false;
    Parentheses += T.is(tok::l_paren) - T.is(tok::r_paren);
    if (!Parentheses)
      Angles +=
          T.is(tok::less) - T.is(tok::greater) - 2 * T.is(tok::greatergreater);
  }
  return Angles == 0 && Ahead[I].is(tok::l_paren);
}

void TemplateKeyword::see(const Token &Next, tok::TokenKind Previous) {

  // The name that a specialization or a friend declares must not have it.
  if (Next.isOneOf(tok::kw_template, tok::kw_friend))
    InDeclaration |= !llvm::is_contained(
        {tok::period, tok::arrow, tok::coloncolon}, Previous);
  else if (Next.isOneOf(tok::semi, tok::l_brace))
    InDeclaration = false;
  if (Next.isNot(tok::coloncolon) ||
      (Previous != tok::greater && Previous != tok::greatergreater) ||
      InDeclaration || MemberTemplates.empty() || !Lookahead::isPossible(PP))
    return;
  if (Lookahead Ahead(PP); isTemplateCall(Ahead))
    Ahead.insert(tok::kw_template);
}
