// A body may include a header that the program includes too, and so define one
// of the program's variables again. A copy would miss every write to the
// original.

#ifndef JITSPEC_COMPILER_SHAREDVARIABLES_H
#define JITSPEC_COMPILER_SHAREDVARIABLES_H

#include "Bodies.h"
#include "Manifest.h"

namespace jitspec {

struct DefinedVariable {
  llvm::StringRef Symbol;
  bool IsStatic;
  uint64_t Size;
};

/// The program's variable that a definition in \p Given stands for, or null.
const VariableInfo *findSharedVariable(const DefinedVariable &Defined,
                                       const Body &Given,
                                       const ModuleInfo &Program);

} // namespace jitspec

#endif
