// Without any option, jitspec-cuda gives correctly rounded roots and quotients,
// and lets a store of one type change a value of another, as nvcc does.
//
// REQUIRES: gpu
// RUN: %check nvcc-defaults

#include "check.h"
#include <cmath>

constexpr int Count = 1 << 20;

__global__ void roots(float *out, float divisor) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = sqrtf(i);
  out[Count + i] = i / divisor;
}

__global__ void pun(int *asInt, float *asFloat, int *out) {
  *asInt = 7;
  *asFloat = 0;
  *out = *asInt + 1;
}

int main() {
  float *out = deviceZeros<float>(2 * Count);
  heat([&] { roots<<<Count / 256, 256>>>(out, 7); });
  EXPECT_EQ(toHost(out, 2 * Count), tabulate<float>(2 * Count, [](int i) {
              return i < Count ? std::sqrt(float(i)) : (i - Count) / 7.f;
            }));

  int *words = deviceZeros<int>(2);
  pun<<<1, 1>>>(words, reinterpret_cast<float *>(words), words + 1);
  EXPECT_EQ(valueAt(words + 1), 1);
  return pass();
}
