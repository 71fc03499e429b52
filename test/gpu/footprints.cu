// Pointers count as distinct by the ranges that a launch touches: inside one
// pooled allocation, and not for a view whose base lies outside its array.
//
// REQUIRES: gpu
// RUN: %check footprints --variant-of 'runningSum.*distinct'

#include "check.h"

constexpr int Rows = 64, Width = 64, Size = Rows * Width;

// `view` is indexed from `first`.
__global__ void runningSum(int *out, const int *view, long first) {
  int row = threadIdx.x * Width;
  for (int i = 1; i < Width; ++i)
    out[row + i] = view[first + row + i - 1] + 1;
}

int main() {
  int *pool;
  CHECK(cudaMallocAsync(&pool, 3 * Size * sizeof(int), 0));
  int *other = deviceZeros<int>(Size), *out = pool + Size;
  auto verify = [&](int *in, long first) {
    CHECK(cudaMemsetAsync(pool, 0, 3 * Size * sizeof(int)));
    runningSum<<<1, Rows>>>(out, in - first, first);
    EXPECT_EQ(toHost(out, Size), tabulate<int>(Size, [&](int i) {
                return in == out ? i % Width : i % Width > 0;
              }));
  };
  for (long first : {0L, long(Size), long(out - other)}) {
    heat([&] { verify(pool, first); });
    verify(out, first);
    verify(out + Size, first);
  }
  return pass();
}
