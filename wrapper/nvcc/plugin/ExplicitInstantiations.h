#ifndef JITSPEC_NVCC_EXPLICITINSTANTIATIONS_H
#define JITSPEC_NVCC_EXPLICITINSTANTIATIONS_H

#include "clang/Lex/Token.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace clang {
class FunctionDecl;
class FunctionTemplateDecl;
} // namespace clang

namespace jitspec {

/// Lets `template int f(int);` name a __device__ template, as it does in nvcc.
class ExplicitInstantiations {
public:
  void declare(clang::FunctionDecl &F);
  void see(const clang::Token &Next, clang::tok::TokenKind Previous);

private:
  void hideMarks(const clang::IdentifierInfo &Name);

  enum class Stage { Outside, AfterKeyword, Unmarked, AfterSemicolon };
  Stage Now = Stage::Outside;
  using Templates = llvm::SmallVector<clang::FunctionTemplateDecl *, 1>;
  llvm::DenseMap<const clang::IdentifierInfo *, Templates> ByName;
  Templates Hidden;
};

} // namespace jitspec

#endif
