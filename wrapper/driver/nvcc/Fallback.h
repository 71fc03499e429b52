// --fallback=nvcc: a file that jitspec cannot compile goes to nvcc. Its kernels
// then run as nvcc made them, beside those of the other files.

#ifndef JITSPEC_WRAPPER_NVCC_FALLBACK_H
#define JITSPEC_WRAPPER_NVCC_FALLBACK_H

#include "Installation.h"
#include "NvccLine.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace jitspec {

/// Whether the option, or else $JITSPEC_FALLBACK, asks for it. Relocatable
/// device code never falls back, as that would cost its whole link the JIT.
llvm::Expected<bool> wantsFallback(const NvccLine &Line);

/// Calls \p Compile. If that fails, gives \p Source to nvcc with the options of
/// \p Line, and with \p Phase for those that name the kind of output and its
/// file. \returns the exit status.
llvm::Expected<int> compileOrFallBack(const NvccLine &Line,
                                      const std::string &Source,
                                      const Words &Phase,
                                      llvm::function_ref<int()> Compile,
                                      const Installation &Install);

} // namespace jitspec

#endif
