// Optimizes an isolated kernel under facts, as a recipe says.

#ifndef JITSPEC_COMPILER_SPECIALIZER_H
#define JITSPEC_COMPILER_SPECIALIZER_H

#include "Facts.h"
#include "Recipe.h"

namespace jitspec {

class DeviceTarget;

void specialize(DeviceTarget &Target, const KernelInfo &Kernel, const Facts &F,
                const Recipe &How);

} // namespace jitspec

#endif
