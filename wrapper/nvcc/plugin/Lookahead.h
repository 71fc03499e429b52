// Some of what nvcc accepts stops clang's parser, and so must be mended in the
// tokens, as they pass from the preprocessor to the parser.

#ifndef JITSPEC_NVCC_LOOKAHEAD_H
#define JITSPEC_NVCC_LOOKAHEAD_H

#include "clang/Lex/Preprocessor.h"

namespace jitspec {

/// For a token watcher. Holds back the tokens that follow, so that they can be
/// changed. The watcher sees each when it is taken, and not again.
class Lookahead {
public:
  /// While the parser only tries a reading, it keeps each token that is taken.
  static bool isPossible(const clang::Preprocessor &PP) {
    return !PP.isBacktrackEnabled();
  }

  explicit Lookahead(clang::Preprocessor &PP) : PP(PP) {}
  Lookahead(const Lookahead &) = delete;

  ~Lookahead() {
    if (Held.empty())
      return;
    auto Copy = std::make_unique<clang::Token[]>(Held.size());
    llvm::copy(Held, Copy.get());
    PP.EnterTokenStream(std::move(Copy), Held.size(),
                        /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  }

  clang::Token &operator[](size_t I) {
    while (I >= Held.size())
      PP.Lex(Held.emplace_back());
    return Held[I];
  }

  /// Removes the next token.
  clang::Token take() {
    clang::Token First = (*this)[0];
    Held.erase(Held.begin());
    return First;
  }

  /// Makes a keyword or a punctuator the next token.
  void insert(clang::tok::TokenKind Kind) {
    clang::Token New;
    New.startToken();
    New.setKind(Kind);
    New.setLocation((*this)[0].getLocation());
    if (const char *Keyword = clang::tok::getKeywordSpelling(Kind))
      New.setIdentifierInfo(PP.getIdentifierInfo(Keyword));
    Held.insert(Held.begin(), New);
  }

private:
  clang::Preprocessor &PP;
  llvm::SmallVector<clang::Token> Held;
};

} // namespace jitspec

#endif
