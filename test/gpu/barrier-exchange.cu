// Writes to global memory are visible to the block after __syncthreads, even
// if a variant knows that no two pointer arguments overlap.
//
// REQUIRES: gpu
// RUN: %check barrier-exchange

#include "check.h"

constexpr unsigned MaxThreads = 256;

// Between a thread's write to its cell and its next read, only its neighbour
// touches that cell.
__global__ void passAlong(unsigned *cells, unsigned *out, unsigned rounds) {
  unsigned *mine = cells + threadIdx.x, value = threadIdx.x;
  for (unsigned r = 0; r < rounds; ++r) {
    mine[0] = value;
    __syncthreads();
    mine[1] = value * 3 + r;
    __syncthreads();
    value += mine[0];
  }
  out[threadIdx.x] = value;
}

// All threads read one word again and again while a single thread changes it.
__global__ void broadcast(unsigned *word, unsigned *out, unsigned rounds) {
  unsigned sum = 0;
  for (unsigned r = 0; r < rounds; ++r) {
    if (threadIdx.x == 0)
      *word = r + 1;
    __syncthreads();
    sum += *word;
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

int main() {
  unsigned *cells = deviceZeros<unsigned>(MaxThreads + 1);
  unsigned *out = deviceZeros<unsigned>(MaxThreads);
  auto verify = [&](unsigned threads, unsigned rounds) {
    auto want = tabulate<unsigned>(threads, [](unsigned t) { return t; });
    for (unsigned r = 0; r < rounds; ++r)
      for (unsigned t = threads; t-- > 0;)
        want[t] += t ? want[t - 1] * 3 + r : want[0];
    passAlong<<<1, threads>>>(cells, out, rounds);
    EXPECT_EQ(toHost(out, threads), want);
    broadcast<<<1, threads>>>(cells, out, rounds);
    want.assign(threads, rounds * (rounds + 1) / 2);
    EXPECT_EQ(toHost(out, threads), want);
  };

  heat([&] { verify(32, 4); }); // One warp.
  verify(MaxThreads, 4);
  heat([&] { verify(MaxThreads, 4); });
  verify(MaxThreads, 7);
  return pass();
}
