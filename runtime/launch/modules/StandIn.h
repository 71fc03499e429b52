// Compiled code that takes the place of embedded code. It is registered with
// cudart under host addresses of our own, so every cudart call works on it as
// on the original: in graphs, in each context, and again after a reset.

#ifndef JITSPEC_LAUNCH_STANDIN_H
#define JITSPEC_LAUNCH_STANDIN_H

#include "Fatbinary.h"
#include "HookABI.h"
#include "Manifest.h"
#include "llvm/ADT/StringMap.h"

namespace jitspec {

class StandIn {
public:
  struct Variable {
    const VariableInfo &Info;
    void **ManagedPointer = nullptr; ///< The program's, which cudart fills in.
  };

  /// Fails if \p Runtime would not take one.
  static llvm::Error checkPossible(const Cudart &Runtime);

  StandIn(const Cudart &Runtime, const Image &Code,
          llvm::ArrayRef<std::string> Kernels,
          llvm::ArrayRef<Variable> Variables = {});
  ~StandIn();
  StandIn(const StandIn &) = delete;

  /// What to give cudart for that kernel or variable, or null.
  const void *find(llvm::StringRef Name) const;
  /// Where a variable is in the current context, or 0.
  uint64_t address(llvm::StringRef Name) const;
  void **handle() const { return Handle; }

private:
  const Cudart &Runtime;
  std::string Fatbinary;
  FatbinaryWrapper Wrapper;
  void **Handle;
  llvm::StringMap<const void *> Symbols;
};

} // namespace jitspec

#endif
