#include "LaterOverload.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

bool jitspec::deviceOverloadFollows(const FunctionDecl &F) {
  const ASTContext &Context = F.getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedExpansionLoc(F.getLocation());
  StringRef Text = Sources.getBufferData(File);
  Lexer Raw(Sources.getLocForStartOfFile(File), Context.getLangOpts(),
            Text.begin(), Text.begin() + Offset, Text.end());

  StringRef Name = F.getIdentifier() ? F.getName() : "operator";
  bool IsMarked = false;
  for (Token Next; !Raw.LexFromRawLexer(Next);) {
    if (Next.isOneOf(tok::semi, tok::l_brace, tok::l_paren, tok::equal))
      IsMarked = false;
    if (Next.isNot(tok::raw_identifier))
      continue;
    if (IsMarked && Next.getRawIdentifier() == Name)
      return true;
    IsMarked |= Next.getRawIdentifier() == "__device__";
  }
  return false;
}
