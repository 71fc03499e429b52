#ifndef JITSPEC_NVCC_ARCHCONDITIONALS_H
#define JITSPEC_NVCC_ARCHCONDITIONALS_H

#include "clang/Lex/PPCallbacks.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace jitspec {

/// Knows the text that stands under an #if which tests __CUDA_ARCH__.
class ArchConditionals : public clang::PPCallbacks {
public:
  explicit ArchConditionals(const clang::Preprocessor &PP) : PP(PP) {}

  /// Whether the preprocessor is now in such text, and not in a system header.
  bool isInside() const;

  /// Whether the token at \p Loc, or a macro that it comes from, is such text.
  bool covers(clang::SourceLocation Loc) const;

  void If(clang::SourceLocation Loc, clang::SourceRange Condition,
          ConditionValueKind) override;
  void Elif(clang::SourceLocation, clang::SourceRange Condition,
            ConditionValueKind, clang::SourceLocation IfLoc) override;
  void Ifdef(clang::SourceLocation Loc, const clang::Token &Name,
             const clang::MacroDefinition &) override;
  void Ifndef(clang::SourceLocation Loc, const clang::Token &Name,
              const clang::MacroDefinition &Macro) override {
    Ifdef(Loc, Name, Macro);
  }
  void Endif(clang::SourceLocation Loc, clang::SourceLocation IfLoc) override;

private:
  const clang::Preprocessor &PP;
  /// Where each #if is whose #endif is still to come.
  llvm::SmallVector<clang::SourceLocation> Open;
  llvm::DenseMap<clang::FileID, llvm::SmallVector<clang::SourceRange>> Closed;
};

} // namespace jitspec

#endif
