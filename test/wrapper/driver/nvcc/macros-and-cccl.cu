// With all of nvcc's macros, CCCL still knows that the compiler is clang.
//
// RUN: jitspec-cuda -arch=sm_90 -rdc=true --extended-lambda -G \
// RUN:   --expt-relaxed-constexpr -Werror all-warnings -ptx %s -o - | FileCheck %s

#include <cuda/std/type_traits>

#if !_CCCL_CUDA_COMPILER(CLANG) || !_CCCL_CUDACC_AT_LEAST(13, 0)
#error CCCL is misled
#endif

// nvcc's --extended-lambda includes <functional>.
std::function<void()> Callback;

// Without the macro for RDC, the header defines this to fail.
// CHECK: .extern .func {{.*}}Malloc
__global__ void allocate(void **P) { cudaMalloc(P, 4); }
