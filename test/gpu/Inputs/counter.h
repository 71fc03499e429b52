// A counter that shows whose variables a launch in some context has used.
#pragma once

#include "driver.h"

__device__ int counter = 100;
__constant__ int stride = 1;

__global__ void advance(int times) {
  for (int i = 0; i < times; ++i)
    atomicAdd(&counter, stride);
}

// Makes the context current, adds three strides, and returns the counter.
inline int advanceIn(CUcontext context) {
  CHECK_DRIVER(DRIVER(cuCtxSetCurrent)(context));
  advance<<<1, 1>>>(3);
  finish();
  int value;
  CHECK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  return value;
}
