// Turns the program's names for kernels and variables into those that cudart is
// to be given, which differ when no SASS fits.

#ifndef JITSPEC_LAUNCH_TRANSLATE_H
#define JITSPEC_LAUNCH_TRANSLATE_H

#include "EditionSource.h"

namespace jitspec {

class KernelInstance;

inline Extent toExtent(dim3 D) { return {D.x, D.y, D.z}; }

/// Null if the call should go to cudart as it is.
KernelInstance *findKernel(const Cudart &Runtime, const void *Handle);
/// For a question about the kernel as it would be launched now.
struct TranslatedKernel {
  const void *Kernel;
  std::shared_ptr<EditionSource::Choice> KeptLoaded;
};
TranslatedKernel translateKernel(const Cudart &Runtime, const void *Handle);
/// For a graph node or a handle, which keeps the code that it is given. \p L
/// may be null.
const void *pinKernel(KernelInstance &Kernel, const Launch *L);

/// The cache key of the variant last chosen for a kernel in the current
/// context.
std::optional<std::string> currentVariantKey(const void *Stub);

const void *translateSymbol(const Cudart &Runtime, const void *Symbol);

} // namespace jitspec

#endif
