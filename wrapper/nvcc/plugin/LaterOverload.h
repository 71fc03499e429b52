#ifndef JITSPEC_NVCC_LATEROVERLOAD_H
#define JITSPEC_NVCC_LATEROVERLOAD_H

namespace clang {
class FunctionDecl;
} // namespace clang

namespace jitspec {

/// Whether the rest of the file of \p F seems to declare a __device__ function
/// of the same name. Only the raw text is read, without macros or headers.
bool deviceOverloadFollows(const clang::FunctionDecl &F);

} // namespace jitspec

#endif
