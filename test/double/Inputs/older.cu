// No image of this file fits the GPU.
#include "check.h"

__device__ int stranded;
__global__ void unfit() { ++stranded; }

void unfitImagesGive209() {
  int value;
  unfit<<<1, 1>>>();
  EXPECT_EQ(cudaGetLastError(), cudaErrorNoKernelImageForDevice);
  EXPECT_EQ(cudaMemcpyFromSymbol(&value, stranded, sizeof value),
            cudaErrorNoKernelImageForDevice);
  EXPECT_EQ(cudaGetLastError(), cudaErrorNoKernelImageForDevice);
  EXPECT_EQ(valueAt(toDevice(std::vector{5})), 5); // It is not sticky.
}
