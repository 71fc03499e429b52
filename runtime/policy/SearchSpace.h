// Which recipes are worth timing for a kernel under some facts.

#ifndef JITSPEC_POLICY_SEARCHSPACE_H
#define JITSPEC_POLICY_SEARCHSPACE_H

#include "Recipe.h"

namespace jitspec {

/// The most promising first. Never empty. The first is the one to use where
/// nothing is timed.
std::vector<Recipe> recipesFor(const KernelInfo &Kernel, const Facts &F);

/// A variant reads what is no fact of a __constant__ from global memory. This
/// names a constant of which it would read too much that way, if there is one.
std::optional<std::string> findDearConstant(const KernelInfo &Kernel,
                                            const Facts &F);

} // namespace jitspec

#endif
