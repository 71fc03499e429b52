#ifndef JITSPEC_NVCC_UNUSEDFUNCTIONS_H
#define JITSPEC_NVCC_UNUSEDFUNCTIONS_H

#include "llvm/ADT/DenseSet.h"

namespace clang {
class FunctionDecl;
class Sema;
} // namespace clang

namespace jitspec {

/// Lets a __host__ __device__ function call host functions, so long as no
/// device code calls it. Clang allows that only in an inline function. The
/// reverse holds for a __device__ function that we have lent to the host.
class UnusedFunctions {
public:
  explicit UnusedFunctions(clang::Sema &S) : S(S) {}

  /// Call these before the body of \p F is parsed, and before it is compiled.
  void beginDefinition(clang::FunctionDecl &F);
  void endDefinition(clang::FunctionDecl &F);

private:
  clang::Sema &S;
  llvm::DenseSet<clang::FunctionDecl *> MadeInline;
};

} // namespace jitspec

#endif
