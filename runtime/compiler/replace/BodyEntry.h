// Finds which of the functions in a body is the one meant.

#ifndef JITSPEC_COMPILER_BODYENTRY_H
#define JITSPEC_COMPILER_BODYENTRY_H

#include "Bodies.h"
#include "Manifest.h"
#include "Settings.h"

namespace jitspec {

/// The one of \p Exported that is the body's entry.
llvm::Expected<std::string> chooseEntry(const Body &Given,
                                        llvm::ArrayRef<std::string> Exported);

/// A compiler drops an unused function that is static or inline. Fails if
/// \p Source has the one meant as such, so that \p Chosen is only its helper.
llvm::Error checkEntryWasMeant(const Body &Source, llvm::StringRef Chosen,
                               const ModuleInfo &Program,
                               const Settings &Config);

} // namespace jitspec

#endif
