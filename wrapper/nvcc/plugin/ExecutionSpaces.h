// To clang, __host__ and __device__ are part of a function's signature, and
// every pass checks every call against them. To nvcc they are marks that a
// function collects from all its declarations, and a pass checks only the code
// that it compiles. This class closes the gap by adding marks to declarations,
// before clang compares them. It leaves clang's own overloading by marks alone.

#ifndef JITSPEC_NVCC_EXECUTIONSPACES_H
#define JITSPEC_NVCC_EXECUTIONSPACES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include <vector>

namespace clang {
class CXXRecordDecl;
class FunctionDecl;
class Sema;
} // namespace clang

namespace jitspec {

class ArchConditionals;
class PassNotes;

class ExecutionSpaces {
public:
  ExecutionSpaces(clang::Sema &S, PassNotes &Notes,
                  const ArchConditionals &Conditionals)
      : S(S), Notes(Notes), Conditionals(Conditionals) {}

  /// Call this once \p New has its attributes, and before it is looked up.
  void declare(clang::FunctionDecl &New, bool IsDefinition);

  /// Reports a method that fails to override only because of its marks.
  void checkOverrides(const clang::CXXRecordDecl &Class);

  /// In a device pass, notes the functions that the host pass must widen.
  void noteDeviceFunctions();

private:
  using Functions = llvm::ArrayRef<clang::FunctionDecl *>;

  bool inheritFromDeclaration(clang::FunctionDecl &New, Functions Namesakes,
                              bool IsDefinition);
  void narrowOverloads(clang::FunctionDecl &New, Functions Namesakes);
  bool shouldWiden(clang::FunctionDecl &New, Functions Namesakes);

  clang::Sema &S;
  PassNotes &Notes;
  const ArchConditionals &Conditionals;
  std::vector<const clang::FunctionDecl *> Declared;
  /// Made __host__ __device__, as their marks depend on __CUDA_ARCH__.
  llvm::DenseSet<const clang::FunctionDecl *> Widened;
};

} // namespace jitspec

#endif
