// The code that jitspec reworks after the optimizer gives nvcc's results.
//
// REQUIRES: gpu
// RUN: %check reworked-code

#include "check.h"
#include <mma.h>

constexpr int Threads = 32;

__global__ void series(double *out) {
  double sum = 0;
#pragma unroll
  for (int k = 1; k <= 8; ++k)
    sum += k * sin(k * (threadIdx.x * 0.25));
  out[threadIdx.x] = sum;
}

struct Record {
  int values[99];
};

__global__ void copyRecords(Record seed, Record *out) {
  Record cleared = {};
  cleared.values[threadIdx.x] = 1000;
  seed.values[threadIdx.x] += cleared.values[threadIdx.x & ~1];
  out[threadIdx.x] = seed;
}

__global__ void countInShared(int *out) {
  __shared__ int even[1], odd[1];
  int *counts[] = {even, odd};
  if (threadIdx.x < 2)
    *counts[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd_block(even, 1);
  atomicMax_block(odd, int(threadIdx.x) - 5);
  __syncthreads();
  out[threadIdx.x] = *counts[threadIdx.x % 2];
}

__global__ void square(float *out) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) half tile[256];
  for (int i = threadIdx.x; i < 256; i += Threads)
    tile[i] = i % 7;
  __syncthreads();
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, 0);
  load_matrix_sync(a, tile, 16);
  load_matrix_sync(b, tile, 16);
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, 16, mem_row_major);
}

int main() {
  double *sums = deviceZeros<double>(Threads);
  heat([&] { series<<<1, Threads>>>(sums); });
  auto found = toHost(sums, Threads);
  for (int t = 0; t < Threads; ++t) {
    for (int k = 1; k <= 8; ++k)
      found[t] -= k * sin(k * (t * 0.25));
    EXPECT(fabs(found[t]) < 1e-12);
  }

  Record seed;
  for (int i = 0; i < 99; ++i)
    seed.values[i] = i;
  int *out = deviceZeros<int>(99 * Threads);
  heat([&] { copyRecords<<<1, Threads>>>(seed, (Record *)out); });
  EXPECT_EQ(toHost(out, 99 * Threads), tabulate<int>(99 * Threads, [](int i) {
              int t = i / 99;
              return i % 99 + (i % 99 == t && t % 2 == 0 ? 1000 : 0);
            }));

  heat([&] { countInShared<<<1, Threads>>>(out); });
  EXPECT_EQ(toHost(out, Threads), tabulate<int>(Threads, [](int i) {
              return i % 2 ? Threads - 6 : Threads;
            }));

  float *product = deviceZeros<float>(256);
  heat([&] { square<<<1, Threads>>>(product); });
  EXPECT_EQ(toHost(product, 256), tabulate<float>(256, [](int i) {
              int sum = 0;
              for (int k = 0; k < 16; ++k)
                sum += (i / 16 * 16 + k) % 7 * ((k * 16 + i % 16) % 7);
              return sum;
            }));
  return pass();
}
