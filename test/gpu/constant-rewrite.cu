// A launch sees the __constant__ contents that precede it in stream order,
// whichever way they were written.
//
// REQUIRES: gpu
// RUN: %check constant-rewrite

#include "check.h"

constexpr int N = 8;
using Table = int[N];
__constant__ Table fromHost = {1, 2, 3, 4, 5, 6, 7, 8};
__constant__ Table fromPinned = {1, 2, 3, 4, 5, 6, 7, 8};
__constant__ Table fromDevice = {1, 2, 3, 4, 5, 6, 7, 8};
__constant__ Table byAddress = {1, 2, 3, 4, 5, 6, 7, 8};

// Appends to a log, so that all launches can have the same arguments.
template <Table &T> __global__ void logSum(int *log, unsigned *next, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i)
    sum += T[i];
  log[(*next)++ % 4] = sum;
}

// rewrite(i) must store 100 * (i + 1) into the last entry of T.
template <Table &T, class Rewrite> void test(cudaStream_t s, Rewrite rewrite) {
  int *log = deviceZeros<int>(4);
  unsigned *next = deviceZeros<unsigned>(1);
  auto launch = [&] { logSum<T><<<1, 1, 0, s>>>(log, next, N); };
  heat(launch);
  copyTo(next, {0});
  launch();
  for (int i = 0; i < 3; ++i) {
    rewrite(i);
    launch();
  }
  EXPECT_EQ(toHost(log, 4), std::vector<int>{36, 128, 228, 328});
}

int main() {
  constexpr size_t Size = sizeof(int), Last = (N - 1) * Size;
  std::vector<int> values = {100, 200, 300};
  int *device = toDevice(values), *pinned;
  CHECK(cudaMallocHost(&pinned, Size));
  cudaStream_t s;
  CHECK(cudaStreamCreate(&s)); // Ordered with the default stream.

  test<fromHost>(s, [&](int i) {
    CHECK(cudaMemcpyToSymbol(fromHost, &values[i], Size, Last));
  });
  test<fromPinned>(s, [&](int i) {
    // The source gets its value only when the stream reaches this point.
    CHECK(cudaMemcpyAsync(pinned, device + i, Size, cudaMemcpyDefault, s));
    CHECK(cudaMemcpyToSymbolAsync(fromPinned, pinned, Size, Last,
                                  cudaMemcpyHostToDevice, s));
  });
  test<fromDevice>(s, [&](int i) {
    CHECK(cudaMemcpyToSymbolAsync(fromDevice, device + i, Size, Last,
                                  cudaMemcpyDeviceToDevice, s));
  });
  char *address;
  CHECK(cudaGetSymbolAddress((void **)&address, byAddress));
  test<byAddress>(s, [&](int i) {
    CHECK(cudaMemcpyAsync(address + Last, device + i, Size,
                          cudaMemcpyDeviceToDevice, s));
  });
  return pass();
}
