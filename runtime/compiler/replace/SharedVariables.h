// A body may include a header that the program includes too, and so define one
// of the program's variables again. A copy would miss every write to the
// original.

#ifndef JITSPEC_COMPILER_SHAREDVARIABLES_H
#define JITSPEC_COMPILER_SHAREDVARIABLES_H

#include "Manifest.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace jitspec {

struct DefinedVariable {
  llvm::StringRef Symbol;
  bool IsStatic;
  uint64_t Size;
};

struct SharedVariables {
  const ModuleInfo &Program;
  /// Whether the body's headers, without its own text, declare a name.
  llvm::function_ref<bool(llvm::StringRef)> HeadersDeclare;

  /// The program's variable that a definition in the body stands for, or null.
  const VariableInfo *find(const DefinedVariable &Defined) const;
};

} // namespace jitspec

#endif
