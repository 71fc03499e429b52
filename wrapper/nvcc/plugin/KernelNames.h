#ifndef JITSPEC_NVCC_KERNELNAMES_H
#define JITSPEC_NVCC_KERNELNAMES_H

#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace jitspec {

class PassNotes;

/// Gives each kernel one symbol in all passes. In the host pass it reports the
/// kernels that the device code lacks. It must come before code generation.
std::unique_ptr<clang::ASTConsumer> makeKernelNamer(PassNotes &Notes);

} // namespace jitspec

#endif
