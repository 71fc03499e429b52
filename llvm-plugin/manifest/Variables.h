// What the manifest says about device variables.

#ifndef JITSPEC_PLUGIN_VARIABLES_H
#define JITSPEC_PLUGIN_VARIABLES_H

#include "DeviceModule.h"
#include "Manifest.h"

namespace jitspec {

/// The pinned variables, sorted by name.
std::vector<VariableInfo> describeVariables(llvm::Module &M);

/// Where a flattened module does more with a constant's address than read it.
class AddressLeaks {
public:
  explicit AddressLeaks(llvm::Module &M);

  /// Takes off the kernel's list the variables for which a copy serves: those
  /// it turns out not to use, and immutable ones whose address it does not
  /// show.
  void dropCopyable(const GlobalSet &Reached, KernelInfo &Info) const;

  /// With its address, the host could write a constant unseen, so its contents
  /// cannot be a fact.
  void withdrawFoldable(Manifest &Result) const;

private:
  bool leaks(const llvm::GlobalVariable &V, const GlobalSet &Reached) const;

  llvm::Module &M;
  /// The functions that leak each variable. Null stands for an initializer.
  llvm::DenseMap<const llvm::GlobalVariable *,
                 llvm::SmallPtrSet<const llvm::Function *, 4>>
      Leaks;
};

} // namespace jitspec

#endif
