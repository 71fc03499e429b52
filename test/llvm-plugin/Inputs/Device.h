// The little of CUDA's headers that the tests need.

#ifndef JITSPEC_TEST_DEVICE_H
#define JITSPEC_TEST_DEVICE_H

#include <__clang_cuda_builtin_vars.h>

#define __constant__ __attribute__((constant))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define KERNEL extern "C" __global__ void

#endif
