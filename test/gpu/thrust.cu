// Thrust algorithms match the host when hot, and again after their sizes,
// alignment and the values captured by a device lambda change.
//
// REQUIRES: gpu
// RUN: %check thrust

#include "check.h"
#include <algorithm>
#include <numeric>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

constexpr int Capacity = 40000;

int main() {
  auto input = tabulate<unsigned>(Capacity, [](unsigned i) { return i * i; });
  unsigned *in = toDevice(input), *keys = deviceZeros<unsigned>(Capacity);
  unsigned *sums = deviceZeros<unsigned>(Capacity), total = 0;

  auto run = [&](int offset, int n, unsigned factor, unsigned mask) {
    unsigned *first = keys + offset, *last = first + n;
    thrust::transform(
        thrust::device, in, in + n, first,
        [=] __device__(unsigned x) -> unsigned { return x * factor ^ mask; });
    thrust::sort(thrust::device, first, last);
    thrust::inclusive_scan(thrust::device, first, last, sums);
    total = thrust::reduce(thrust::device, first, last, mask);
  };
  auto verify = [&](int offset, int n, unsigned factor, unsigned mask) {
    run(offset, n, factor, mask);
    auto want =
        tabulate<unsigned>(n, [&](int i) { return input[i] * factor ^ mask; });
    std::sort(want.begin(), want.end());
    EXPECT_EQ(toHost(keys + offset, n), want);
    std::partial_sum(want.begin(), want.end(), want.begin());
    EXPECT_EQ(toHost(sums, n), want);
    EXPECT_EQ(total, want.back() + mask);
  };

  heat([&] { run(0, 32768, 40503, 0xff); });
  verify(0, 32768, 40503, 0xff);
  verify(0, 32768, 69069, 0xff);
  verify(0, 32768, 40503, 0xf0f0f0f0);
  verify(1, 32768, 40503, 0xff);
  verify(0, 39999, 40503, 0xff);
  verify(3, 77, 40503, 0xff);
  return pass();
}
