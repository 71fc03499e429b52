// Every knob applies to this kernel, and none changes what it computes. A new knob
// that does not apply to it fails this test, until it gets a kernel here.
//
// REQUIRES: gpu
// RUN: %check knobs --every-knob

#include "check.h"

constexpr int Blocks = 35, Threads = 256, N = Blocks * Threads - 100,
              Width = 48;

// It has loops and divisions, and needs more registers than a cap would leave.
__host__ __device__ unsigned mix(const unsigned *in, int i, unsigned divisor,
                                 int rounds) {
  unsigned state[Width], sum = 0;
#pragma unroll
  for (int k = 0; k < Width; ++k)
    state[k] = in[i + k];
  for (int round = 0; round < rounds; ++round)
#pragma unroll
    for (int k = 0; k < Width; ++k)
      state[k] += state[(k + 7) % Width] * state[(k + 1) % Width] + round;
#pragma unroll
  for (int k = 0; k < Width; ++k)
    sum += state[k] / divisor + state[k] % divisor;
  return sum + unsigned(float(sum % 8) / float(divisor));
}

__global__ void mixAll(unsigned *out, const unsigned *in, unsigned divisor,
                       int rounds) {
  int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < N)
    out[i] += mix(in, i, divisor, rounds);
}

int main() {
  auto input =
      tabulate<unsigned>(N + Width, [](unsigned i) { return i * 2654435761u; });
  unsigned *in = toDevice(input), *out = deviceZeros<unsigned>(N);
  // So many divisors that none stays a fact.
  unsigned step = 0;
  auto launch = [&] {
    mixAll<<<dim3(5, 7), Threads>>>(out, in, step++ % 16 + 1, 9);
  };
  heat(launch);
  for (int last = 0; last < 16; ++last) {
    unsigned divisor = step % 16 + 1;
    copyTo(out, std::vector<unsigned>(N));
    launch();
    EXPECT_EQ(toHost(out, N), tabulate<unsigned>(N, [&](int i) {
                return mix(input.data(), i, divisor, 9);
              }));
  }
  return pass();
}
