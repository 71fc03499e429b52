#ifndef JITSPEC_NVCC_TEMPLATEKEYWORD_H
#define JITSPEC_NVCC_TEMPLATEKEYWORD_H

#include "Lookahead.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace jitspec {

/// Supplies the keyword in `S<T>::template f<4>(x)`, which nvcc can do without.
class TemplateKeyword {
public:
  explicit TemplateKeyword(clang::Preprocessor &PP) : PP(PP) {}

  void declare(const clang::FunctionDecl &F);
  void see(const clang::Token &Next, clang::tok::TokenKind Previous);

private:
  bool isTemplateCall(Lookahead &Ahead) const;

  clang::Preprocessor &PP;
  llvm::DenseSet<const clang::IdentifierInfo *> MemberTemplates;
  bool InDeclaration = false;
};

} // namespace jitspec

#endif
