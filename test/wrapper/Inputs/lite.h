// The least that clang needs to compile kernels and their launches.
#pragma once
#ifdef __CUDA__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))

struct dim3 {
  dim3(unsigned X = 1, unsigned Y = 1, unsigned Z = 1) : X(X), Y(Y), Z(Z) {}
  unsigned X, Y, Z;
};
extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **,
                                __SIZE_TYPE__, void *);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, __SIZE_TYPE__ = 0,
                                                void * = nullptr);
#endif
