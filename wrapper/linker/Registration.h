// With RDC no object registers its own kernels and variables. Each lists them
// in a section, and one more object registers them all with the fatbinary.

#ifndef JITSPEC_WRAPPER_REGISTRATION_H
#define JITSPEC_WRAPPER_REGISTRATION_H

#include "Selection.h"

namespace jitspec {

struct RegistrationJob {
  const Selection &Selected;
  llvm::StringRef Fatbinary;  ///< Empty if there is no device code.
  llvm::StringRef HostTriple; ///< Empty for this machine.
  /// The object is for a later host link, and loads libjitspec from here.
  std::optional<std::string> RuntimePath;
};

/// Returns that object.
llvm::Expected<std::string> makeRegistrationObject(const RegistrationJob &Job);

} // namespace jitspec

#endif
