#ifndef JITSPEC_NVCC_LIBRARYBUILTINS_H
#define JITSPEC_NVCC_LIBRARYBUILTINS_H

namespace clang {
class Sema;
} // namespace clang

namespace jitspec {

/// For a device pass. Makes builtins such as __builtin_logb call libdevice, and
/// not the C library, which the device lacks.
void redirectLibraryBuiltins(clang::Sema &S);

} // namespace jitspec

#endif
