// Compiles a body that is given as CUDA C++.

#ifndef JITSPEC_COMPILER_BODYSOURCE_H
#define JITSPEC_COMPILER_BODYSOURCE_H

#include "Bodies.h"
#include "Manifest.h"
#include "Settings.h"

namespace jitspec {

/// Gives unoptimized bitcode through clang, or else PTX through NVRTC, built as
/// \p Program was. An error carries the compiler's diagnostics.
llvm::Expected<Body> compileSource(const Body &Source,
                                   const ModuleInfo &Program,
                                   bool FlushDenormals, const Settings &Config);

/// \p Source with its directives alone, to find out what its headers provide.
Body directivesOf(const Body &Source);

/// Source that defines __jitspec_pick(&f), which gives the overload of f that
/// has \p Parameters, or the only one if they are empty.
std::string overloadPicker(llvm::StringRef Parameters);

} // namespace jitspec

#endif
