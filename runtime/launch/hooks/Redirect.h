// Catches the calls of code that has no wrappers and uses a shared cudart, by
// pointing the slots of its imports at the hooks.

#ifndef JITSPEC_LAUNCH_REDIRECT_H
#define JITSPEC_LAUNCH_REDIRECT_H

#include "LoadedObject.h"

namespace jitspec {

/// Redirects all of the calls of \p Object that are \p Wanted, or none.
/// \p Identity is that of its cudart. Only a constructor may call this, for
/// only then is the loader sure to be done with the object.
bool redirect(const LoadedObject &Object, const void *Identity,
              llvm::function_ref<bool(llvm::StringRef)> Wanted);

/// The hook of a row of Hooks.def, or null.
void *findHook(const char *Name);

} // namespace jitspec

#endif
