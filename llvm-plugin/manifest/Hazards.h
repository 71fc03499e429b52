// Finds what ties a kernel to the home module.

#ifndef JITSPEC_PLUGIN_HAZARDS_H
#define JITSPEC_PLUGIN_HAZARDS_H

#include "DeviceModule.h"
#include "Manifest.h"

namespace jitspec {

enum class PointerUse : uint8_t { None, OnlyCalls, Any };

/// Remembers what it found in each function, so the module must not change.
class HazardFinder {
public:
  /// Of a kernel that reaches \p Reached; sorted.
  std::vector<Hazard> find(const GlobalSet &Reached);
  /// The part of that which inlining cannot remove: all but pointerUse.
  std::vector<Hazard> findLasting(const GlobalSet &Reached);
  /// What it does with function pointers, outside of assembly.
  PointerUse pointerUse(const GlobalSet &Reached);

private:
  unsigned bitsOf(const GlobalSet &Reached);

  llvm::DenseMap<llvm::GlobalValue *, unsigned> Known;
};

/// Whether every module gets this function, with one heap and one buffer.
bool isProvidedByDriver(llvm::StringRef Name);

/// Completes "the kernel ...".
llvm::StringRef explain(Hazard H);

} // namespace jitspec

#endif
