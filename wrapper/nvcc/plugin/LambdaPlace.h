#ifndef JITSPEC_NVCC_LAMBDAPLACE_H
#define JITSPEC_NVCC_LAMBDAPLACE_H

namespace clang {
class FunctionDecl;
} // namespace clang

namespace jitspec {

/// If \p Kernel is a template's instance for a lambda, annotates it with where
/// that is written. Its own name says little to a person.
void noteLambdaPlace(clang::FunctionDecl &Kernel);

} // namespace jitspec

#endif
