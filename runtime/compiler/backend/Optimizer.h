// LLVM's standard pipeline, with room for the specialization passes.

#ifndef JITSPEC_COMPILER_OPTIMIZER_H
#define JITSPEC_COMPILER_OPTIMIZER_H

#include <functional>

namespace llvm {
class Function;
} // namespace llvm

namespace jitspec {

class DeviceTarget;

/// Each function is called on kernels only, and returns whether it changed
/// anything.
struct OptimizerHooks {
  /// When the kernel's callees are inlined, before it is simplified.
  std::function<bool(llvm::Function &)> AfterInlining;
  /// Wherever instructions are combined.
  std::function<bool(llvm::Function &)> Peephole;
  /// When short loops are gone, before the others are unrolled in part.
  std::function<bool(llvm::Function &)> BeforeRepeating;
  /// A loop that starts at threadIdx and steps by blockDim has only a bound on
  /// its trips. Once it is unrolled, the index's range removes most exits.
  bool UnrollBoundedLoops = false;
  /// Stops before loops are vectorized, or unrolled in part.
  bool OnlySimplify = false;
};

void optimize(DeviceTarget &Target, const OptimizerHooks &Hooks = {});

} // namespace jitspec

#endif
