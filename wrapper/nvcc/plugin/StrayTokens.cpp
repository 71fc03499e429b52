#include "StrayTokens.h"

using namespace clang;
using namespace jitspec;

static const PragmaLoopHintInfo *asUnrollPragma(const Token &T) {
  if (T.isNot(tok::annot_pragma_loop_hint))
    return nullptr;
  const auto *Info = static_cast<PragmaLoopHintInfo *>(T.getAnnotationValue());
  StringRef Name = Info->PragmaName.getIdentifierInfo()->getName();
  return Name == "unroll" || Name == "nounroll" ? Info : nullptr;
}

void StrayTokens::dropIfUseless(Token &Hint) {
  ArrayRef<Token> Count = asUnrollPragma(Hint)->Toks;
  bool IsNegative = !Count.empty() && Count.front().is(tok::minus);
  Lookahead Ahead(PP);
  // Other pragmas and attributes may come before the loop.
  if (!IsNegative && !asUnrollPragma(Ahead[0]) &&
      (Ahead[0].isAnnotation() ||
       Ahead[0].isOneOf(tok::kw_for, tok::kw_while, tok::kw_do, tok::l_square,
                        tok::kw___attribute)))
    return;
  DiagnosticsEngine &Diags = PP.getDiagnostics();
  if (!PP.getSourceManager().isInSystemHeader(Hint.getLocation()))
    Diags.Report(
        Hint.getLocation(),
        Diags.getCustomDiagID(DiagnosticsEngine::Warning,
                              "'#pragma unroll' is ignored; it needs a loop "
                              "right after it, and no negative count"));
  Hint = Ahead.take();
}

void StrayTokens::see(Token &Next, tok::TokenKind Previous) {
  if (Next.isOneOf(tok::semi, tok::greatergreatergreater))
    InSpreadLaunch = false;
  if (!Lookahead::isPossible(PP))
    return;

  if (asUnrollPragma(Next)) {
    dropIfUseless(Next);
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
