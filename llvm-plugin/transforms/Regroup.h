// Deals the threads of a kernel into blocks of another size.

#ifndef JITSPEC_PLUGIN_REGROUP_H
#define JITSPEC_PLUGIN_REGROUP_H

#include "LaunchRule.h"

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

/// \p F must have been applied, and must give the block and the grid's width.
/// It then describes the new launch, with blocks of \p Threads. Returns how to
/// make that launch.
llvm::Expected<LaunchRule> regroupThreads(llvm::Function &Kernel,
                                          uint32_t Threads, Facts &F);

} // namespace jitspec

#endif
