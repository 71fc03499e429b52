// A recipe is a way to apply facts. Here it is only a name: the compiler gives
// it meaning, and the adaptive policy lets several compete.

#ifndef JITSPEC_FORMAT_RECIPES_H
#define JITSPEC_FORMAT_RECIPES_H

#include "Facts.h"

namespace jitspec {

/// The recipes worth timing for these facts, the most promising first. Never
/// empty. The first is the one to use where nothing is timed.
std::vector<std::string> recipesFor(const KernelInfo &Kernel, const Facts &F);

} // namespace jitspec

#endif
