// Which recipes are worth timing for a kernel under some facts.

#ifndef JITSPEC_POLICY_SEARCHSPACE_H
#define JITSPEC_POLICY_SEARCHSPACE_H

#include "Recipe.h"

namespace jitspec {

/// The most promising first. Never empty. The first is the one to use where
/// nothing is timed. \p Multiprocessors is 0 if it is not known.
std::vector<Recipe> recipesFor(const KernelInfo &Kernel, const Facts &F,
                               unsigned Multiprocessors = 0);

/// Whether it takes so long to compile that its first recipe goes alone.
inline bool isHuge(const KernelInfo &Kernel) {
  return Kernel.Instructions > 10'000;
}

bool isWorthMerging(const KernelInfo &Kernel, const Facts &F, unsigned Factor);
/// Likewise in lockstep. \p Axis is the value of the knob.
bool isWorthJamming(const KernelInfo &Kernel, const Facts &F, unsigned Axis,
                    unsigned Factor, unsigned Multiprocessors);

/// The warps of a block that would suit the GPU better than the program's, or
/// 0.
uint8_t fittingWarps(const Facts &F, unsigned Multiprocessors);

/// A variant reads what is no fact of a __constant__ from global memory. This
/// names a constant of which it would read too much that way, if there is one.
std::optional<std::string> findDearConstant(const KernelInfo &Kernel,
                                            const Facts &F);

} // namespace jitspec

#endif
