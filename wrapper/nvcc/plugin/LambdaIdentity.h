// The symbol of a kernel such as each<lambda> holds the lambda's number within
// its function, and each pass counts only the lambdas that it sees. So a symbol
// does not say which kernel is meant. An identity does.

#ifndef JITSPEC_NVCC_LAMBDAIDENTITY_H
#define JITSPEC_NVCC_LAMBDAIDENTITY_H

#include "PassNotes.h"
#include "clang/AST/Mangle.h"

namespace jitspec {

class Identifier {
public:
  explicit Identifier(clang::ASTContext &Context);

  /// The symbol that clang gives a kernel or variable on the device.
  std::string symbolOf(const clang::ValueDecl &D) const;

  /// A symbol for \p D that is the same in all passes, and no other's.
  std::string stableSymbolOf(const clang::ValueDecl &D) const;

  Identity identityOf(const clang::ValueDecl &D) const;

private:
  std::unique_ptr<clang::MangleContext> Plain, ByPlace, ByOrder;
};

/// Whether \p Lambda has __device__ written on it, which nvcc calls extended.
bool isExtendedLambda(const clang::CXXRecordDecl &Lambda);

} // namespace jitspec

#endif
