#ifndef JITSPEC_NVCC_LENIENCY_H
#define JITSPEC_NVCC_LENIENCY_H

namespace clang {
class CompilerInstance;
} // namespace clang

namespace jitspec {

/// Sets clang up to let pass what nvcc does. Call it before parsing begins.
void beLenient(clang::CompilerInstance &Compiler);

} // namespace jitspec

#endif
