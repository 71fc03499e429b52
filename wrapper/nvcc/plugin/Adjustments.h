// Small changes to single declarations.

#ifndef JITSPEC_NVCC_ADJUSTMENTS_H
#define JITSPEC_NVCC_ADJUSTMENTS_H

namespace clang {
class CXXRecordDecl;
class FunctionDecl;
class Sema;
class VarDecl;
} // namespace clang

namespace jitspec {

/// Makes a const parameter that holds a tensor map __grid_constant__. The
/// hardware cannot read a tensor map from a copy on the stack, and libraries
/// drop that attribute when they see clang.
void readTensorMapsInPlace(clang::FunctionDecl &Kernel);

/// Clang parses its own cluster_dims attribute, and then drops it. This gives
/// it the meaning of __cluster_dims__.
void keepClusterDims(clang::Sema &S, clang::FunctionDecl &Kernel);

/// Gives a kernel's definition the attributes of \p Later, a declaration that
/// comes after it. Clang would drop them.
void annotateDefinition(clang::Sema &S, clang::FunctionDecl &Later);

/// Clang puts every const variable into constant memory, of which there are
/// 64 KB. This leaves out the host's unless device code uses them, and puts
/// those that are __device__ into global memory.
void spareConstantMemory(clang::VarDecl &V);

/// Lets `h = {}` choose the move assignment of a half2 or bfloat162, as it does
/// in nvcc. Clang finds the assignment from the raw type as good.
void preferMoveOfPairs(clang::FunctionDecl &F);

/// If \p F is one of nvcc_simd.h, hides clang's function of that name. A name
/// that has overloads could not be used as a value.
void hideClangsSimdFunction(clang::Sema &S, clang::FunctionDecl &F);

/// Gives the type of a __device__ lambda the member that the traits in
/// nvcc_attributes.h look for.
void tagExtendedLambda(clang::CXXRecordDecl &Class);

} // namespace jitspec

#endif
