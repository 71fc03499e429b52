// Turns the program's names for kernels and variables into those that cudart is
// to be given, which differ when no SASS fits.

#ifndef JITSPEC_LAUNCH_TRANSLATE_H
#define JITSPEC_LAUNCH_TRANSLATE_H

#include "HookABI.h"
#include "llvm/ADT/StringRef.h"

namespace jitspec {

class Constants;
class KernelInstance;

/// Null if the call should go to cudart as it is.
KernelInstance *findKernel(const Cudart &Runtime, const void *Handle);
const void *translateKernel(const Cudart &Runtime, const void *Handle);

/// The cache key of the variant last chosen for a kernel in the current
/// context.
std::optional<std::string> currentVariantKey(const void *Stub);

struct TranslatedSymbol {
  const void *Symbol;
  Constants *Tracked = nullptr; ///< Null if it is not a variable of ours.
  llvm::StringRef Name;
};
TranslatedSymbol translateSymbol(const Cudart &Runtime, const void *Symbol);

/// For a call after which the variable may change at any time.
const void *translateEscapingSymbol(const Cudart &Runtime, const void *Symbol);

} // namespace jitspec

#endif
