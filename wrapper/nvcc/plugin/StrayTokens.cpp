#include "StrayTokens.h"

using namespace clang;
using namespace jitspec;

static bool isUnrollPragma(const Token &T) {
  return T.is(tok::annot_pragma_loop_hint) &&
         static_cast<PragmaLoopHintInfo *>(T.getAnnotationValue())
             ->PragmaName.getIdentifierInfo()
             ->isStr("unroll");
}

void StrayTokens::dropUnlessLoopFollows(Token &Hint) {
  Lookahead Ahead(PP);
  // Other pragmas and attributes may come before the loop.
  if (!isUnrollPragma(Ahead[0]) &&
      (Ahead[0].isAnnotation() ||
       Ahead[0].isOneOf(tok::kw_for, tok::kw_while, tok::kw_do, tok::l_square,
                        tok::kw___attribute)))
    return;
  DiagnosticsEngine &Diags = PP.getDiagnostics();
  if (!PP.getSourceManager().isInSystemHeader(Hint.getLocation()))
    Diags.Report(Hint.getLocation(),
                 Diags.getCustomDiagID(
                     DiagnosticsEngine::Warning,
                     "'#pragma unroll' is ignored, as no loop comes next"));
  Hint = Ahead.take();
}

void StrayTokens::see(Token &Next, tok::TokenKind Previous) {
  if (Next.isOneOf(tok::semi, tok::greatergreatergreater))
    InSpreadLaunch = false;
  if (!Lookahead::isPossible(PP))
    return;

  if (isUnrollPragma(Next)) {
    dropUnlessLoopFollows(Next);
  } else if (Next.is(tok::lessless) && Previous != tok::kw_operator) {
    if (Lookahead Ahead(PP); Ahead[0].is(tok::less)) {
      Ahead.take();
      Next.setKind(tok::lesslessless);
      InSpreadLaunch = true;
    }
  } else if (Next.is(tok::greatergreater) && InSpreadLaunch) {
    if (Lookahead Ahead(PP);
        Ahead[0].is(tok::greater) && Ahead[1].is(tok::l_paren)) {
      Ahead.take();
      Next.setKind(tok::greatergreatergreater);
      InSpreadLaunch = false;
    }
  }
}
