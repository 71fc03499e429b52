// A program's only launch is tuned in one run, and still takes effect once.
//
// REQUIRES: gpu
// RUN: flock %programs/gpu.lock timeout 120 jitspec tune -- %programs/native/replay >%t.log 2>&1 \
// RUN:   && grep PASS %t.log && grep 'decided after 1 run' %t.log || { cat %t.log; exit 1; }
// RUN: JITSPEC_LOG=info timeout 60 %programs/native/replay 2>&1 | grep 'chose variant of stir'

#include "check.h"

constexpr int N = 1 << 20;

__host__ __device__ unsigned stirred(unsigned value, unsigned modulus,
                                     int rounds) {
  for (int round = 0; round < rounds; ++round)
    value = value * 31 + value / (modulus + round % 4);
  return value;
}

__global__ void stir(unsigned *values, unsigned modulus, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = stirred(values[i], modulus, rounds);
}

int main() {
  constexpr int Modulus = 1000, Rounds = 4000, Kinds = 64;
  unsigned *values =
      toDevice(tabulate<unsigned>(N, [](int i) { return i % Kinds; }));
  stir<<<N / 256, 256>>>(values, Modulus, Rounds);
  auto once = tabulate<unsigned>(
      Kinds, [](int i) { return stirred(i, Modulus, Rounds); });
  EXPECT_EQ(toHost(values, N),
            tabulate<unsigned>(N, [&](int i) { return once[i % Kinds]; }));
  return pass();
}
