// PTX records only the size of a result or a parameter, so a linker takes an
// int for a float. Where the PTX came from source, the compiler can be asked.

#ifndef JITSPEC_COMPILER_BODYTYPES_H
#define JITSPEC_COMPILER_BODYTYPES_H

#include "Bodies.h"
#include "Manifest.h"
#include "Settings.h"

namespace llvm {
class FunctionType;
} // namespace llvm

namespace jitspec {

/// The Body::Types of \p Entry in \p Source, which must be one that compiles to
/// PTX. Empty if they cannot be told.
std::string probeTypes(const Body &Source, llvm::StringRef Entry,
                       const ModuleInfo &Program, const Settings &Config);

/// Fails if calling \p Library as \p Wanted would misread a value's bits.
llvm::Error checkTypes(const Body &Library, const llvm::FunctionType &Wanted);

} // namespace jitspec

#endif
