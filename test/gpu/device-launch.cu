// A kernel may launch another, which shares its variables with the variants of
// the kernels that the host launches.
//
// REQUIRES: gpu
// RUN: %check device-launch --variant-of scale

#include "check.h"

__device__ unsigned total;

__global__ void child(unsigned amount) { atomicAdd(&total, amount); }
__global__ void parent(unsigned amount, int threads) {
  child<<<1, threads>>>(amount);
}
__global__ void scale(int times) {
  for (int i = 0; i < times; ++i)
    total *= 3;
}

int main() {
  unsigned want = 0;
  auto verify = [&](unsigned amount) {
    parent<<<1, 1>>>(amount, 4);
    scale<<<1, 1>>>(2);
    child<<<1, 1>>>(1);
    finish();
    unsigned value;
    CHECK(cudaMemcpyFromSymbol(&value, total, sizeof value));
    EXPECT_EQ(value, want = (want + 4 * amount) * 9 + 1);
  };
  heat([&] { verify(5); });
  verify(6);
  return pass();
}
