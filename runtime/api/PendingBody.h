// A supplied body on its way into force: the modules that it is for are found,
// it is checked against each, and only then does anything change.

#ifndef JITSPEC_API_PENDINGBODY_H
#define JITSPEC_API_PENDINGBODY_H

#include "Replacements.h"

namespace jitspec {

class PendingBody {
public:
  /// Finds the replaceable function \p Name. Sets up a CUDA context if needed.
  static llvm::Expected<PendingBody> forFunction(llvm::StringRef Name,
                                                 Body Given);
  static llvm::Expected<PendingBody> forPointer(Body Given);

  /// Compiles and checks the body. Calls no CUDA, so any thread may.
  llvm::Error check() const;
  /// Fills the cache with the kernels that will use it, as far as that works.
  void compileKernels() const;

  /// Absent for a pointer.
  std::optional<FunctionID> Function;
  std::shared_ptr<SuppliedCode> Code;

private:
  Arch GPU;
  /// Copies, as a library may be closed meanwhile.
  std::vector<std::string> Images;
};

/// Fails with the candidates unless \p Name is exactly one replaceable
/// function.
llvm::Expected<FunctionID> findReplaceable(llvm::StringRef Name);

} // namespace jitspec

#endif
