#include "InlineAssembly.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;
using namespace jitspec;

/// Whether the text after a % is a name. "%n0" and "%n[x]" are operands.
static bool isRegisterName(StringRef Text) {
  return !Text.empty() &&
         (Text[0] == '_' ||
          (isLetter(Text[0]) &&
           !(Text.size() > 1 && (isDigit(Text[1]) || Text[1] == '['))));
}

void InlineAssembly::see(const Token &Next) {
  InStatement |= Next.is(tok::kw_asm);
  if (!InStatement)
    return;
  if (Next.is(tok::l_paren)) {
    if (++Parentheses == 1 && Lookahead::isPossible(PP))
      escapeRegisters();
  } else if (Next.is(tok::r_paren) && Parentheses) {
    InStatement = --Parentheses;
    if (Parentheses != 1 || !Lookahead::isPossible(PP))
      return;
    if (Lookahead Ahead(PP); Ahead[0].is(tok::string_literal))
      Ahead.insert(tok::comma);
  }
}

void InlineAssembly::escapeRegisters() {
  Lookahead Ahead(PP);
  SmallVector<std::string> Literals;
  while (Ahead[Literals.size()].is(tok::string_literal))
    Literals.push_back(PP.getSpelling(Ahead[Literals.size()]));
  // Without operands a % means itself.
  if (!Ahead[Literals.size()].isOneOf(tok::colon, tok::coloncolon))
    return;

  // A name may continue in the next literal, as in "%" #name.
  std::string Text;
  for (StringRef Literal : Literals)
    Text += Literal.split('"').second.drop_back();
  StringRef Rest = Text;
  bool IsEscaped = false;
  for (auto [I, Literal] : enumerate(Literals)) {
    auto [Prefix, Quoted] = StringRef(Literal).split('"');
    std::string Changed = Prefix.str() + '"';
    for (char C : Quoted.drop_back()) {
      Rest = Rest.drop_front();
      IsEscaped = C == '%' && !IsEscaped;
      Changed.append(IsEscaped && isRegisterName(Rest) ? 2 : 1, C);
    }
    Changed += '"';
    if (Changed == Literal)
      continue;
    Ahead[I].clearFlag(Token::NeedsCleaning);
    SourceLocation Written = Ahead[I].getLocation();
    PP.CreateString(Changed, Ahead[I], Written, Written);
  }
}
