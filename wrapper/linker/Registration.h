// With RDC no object registers its own kernels and variables. Each lists them
// in a section, and one more object registers them all with the fatbinary.

#ifndef JITSPEC_WRAPPER_REGISTRATION_H
#define JITSPEC_WRAPPER_REGISTRATION_H

#include "llvm/Support/Error.h"
#include <string>

namespace jitspec {

/// Returns that object. An empty \p HostTriple stands for this machine.
llvm::Expected<std::string> makeRegistrationObject(llvm::StringRef Fatbinary,
                                                   llvm::StringRef HostTriple);

} // namespace jitspec

#endif
