#include "ArchConditionals.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
using namespace jitspec;

static constexpr StringRef ArchMacro = "__CUDA_ARCH__";

void ArchConditionals::If(SourceLocation Loc, SourceRange Condition,
                          ConditionValueKind) {
  const SourceManager &Sources = PP.getSourceManager();
  StringRef Text = Lexer::getSourceText(
      CharSourceRange::getCharRange(
          Loc, Sources.getExpansionLoc(Condition.getEnd())),
      Sources, PP.getLangOpts());
  if (!Text.contains(ArchMacro))
    return;
  // This form holds for the host, and so for all passes of most builds.
  std::string Dense = Text.str();
  llvm::erase_if(Dense, [](char C) { return StringRef(" \t()").contains(C); });
  if (!StringRef(Dense).contains("!defined__CUDA_ARCH__||"))
    Open.push_back(Loc);
}

void ArchConditionals::Elif(SourceLocation Loc, SourceRange Condition,
                            ConditionValueKind Value, SourceLocation IfLoc) {
  if (is_contained(Open, IfLoc))
    return;
  If(Loc, Condition, Value);
  if (!Open.empty() && Open.back() == Loc)
    Open.back() = IfLoc;
}

void ArchConditionals::Ifdef(SourceLocation Loc, const Token &Name,
                             const MacroDefinition &) {
  if (Name.getIdentifierInfo()->getName() == ArchMacro)
    Open.push_back(Loc);
}

void ArchConditionals::Endif(SourceLocation Loc, SourceLocation IfLoc) {
  if (!Open.empty() && Open.back() == IfLoc)
    Closed[PP.getSourceManager().getFileID(Loc)].emplace_back(
        Open.pop_back_val(), Loc);
}

bool ArchConditionals::isInside() const {
  return !Open.empty() && !PP.getSourceManager().isInSystemHeader(Open.back());
}

bool ArchConditionals::covers(SourceLocation Loc) const {
  const SourceManager &Sources = PP.getSourceManager();
  // A library has whole families of functions under an #if, with no twin for
  // the host.
  if (isInside())
    return true;
  for (;; Loc = Sources.getImmediateMacroCallerLoc(Loc)) {
    SourceLocation Written = Sources.getSpellingLoc(Loc);
    auto Found = Closed.find(Sources.getFileID(Written));
    if (Found != Closed.end() && any_of(Found->second, [&](SourceRange R) {
          return R.fullyContains(Written);
        }))
      return true;
    if (Loc.isFileID())
      return false;
  }
}
