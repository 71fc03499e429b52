#include "check.h"

__device__ int counter;

__global__ void advance(int times) {
  for (int i = 0; i < times; ++i)
    atomicAdd(&counter, 1);
}

void step(int times) {
  static int want;
  advance<<<1, 1>>>(times);
  finish();
  int value;
  CHECK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  EXPECT_EQ(value, want += times);
}
