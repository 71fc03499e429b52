// One kernel in a file of its own, which another process can load with nothing
// but the driver. It keeps the facts and variables of a variant, so that a
// wrong use is an error rather than a wrong answer.

#ifndef JITSPEC_CACHE_SAVEDKERNEL_H
#define JITSPEC_CACHE_SAVEDKERNEL_H

#include "Entry.h"

namespace jitspec {

struct SavedKernel {
  std::string Name; ///< Its symbol in the cubin.
  std::string Key;  ///< Of the entry that it came from.
  Arch Target;
  Facts Assumed;
  std::optional<jitspec::Recipe> Recipe;
  LaunchRule Rule;
  /// Only for kernels from bitcode; others keep their variables in the cubin.
  std::optional<KernelInterface> Interface;
  std::vector<std::string> Tools;
  std::string Cubin;
};

/// \p Name is a symbol or a name expression. It may be empty where the entry
/// has one kernel.
llvm::Expected<SavedKernel> extractKernel(const Entry &E, llvm::StringRef Name);

std::string encodeSavedKernel(const SavedKernel &Kernel);
/// What this returns is consistent: facts lie within the parameters, and so on.
llvm::Expected<SavedKernel> decodeSavedKernel(llvm::StringRef Bytes);
llvm::Expected<SavedKernel> readSavedKernel(const std::string &Path);
bool isSavedKernelFile(const std::string &Path);

/// Leaves out the cubin, which is the body.
template <class IO> void mapRecord(IO &Map, SavedKernel &K) {
  Map("name", K.Name);
  Map("key", K.Key);
  Map("arch", K.Target);
  Map("facts", K.Assumed);
  Map("recipe", K.Recipe);
  Map("launch", K.Rule);
  Map("interface", K.Interface);
  Map("tools", K.Tools);
}

} // namespace jitspec

#endif
