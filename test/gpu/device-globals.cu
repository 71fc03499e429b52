// There is one copy of each device variable, shared by all kernels, all their
// variants, symbol copies and the address the host obtains.
//
// REQUIRES: gpu
// RUN: %check device-globals

#include "check.h"

__device__ unsigned counter = 100;
__device__ unsigned stride = 3; // Only the host writes this.

__device__ unsigned takeTicket() {
  static unsigned next = 7;
  return next++;
}

__global__ void addStride(unsigned *ticket, unsigned times) {
  counter += stride * times;
  *ticket = takeTicket();
}

__global__ void addAmount(unsigned *ticket, unsigned amount, void **where) {
  counter += amount;
  *ticket = takeTicket();
  *where = &counter;
}

int main() {
  unsigned *ticket = deviceZeros<unsigned>(1), rounds = 0;
  void **where = deviceZeros<void *>(1);
  auto run = [&] {
    addStride<<<1, 1>>>(ticket, 2);
    addAmount<<<1, 1>>>(ticket, 5, where);
    EXPECT_EQ(valueAt(ticket), 6 + 2 * ++rounds);
  };
  auto readCounter = [] {
    unsigned value;
    CHECK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    return value;
  };

  heat(run);
  EXPECT_EQ(readCounter(), 100 + 11 * rounds);

  unsigned start = 1000, newStride = 10;
  CHECK(cudaMemcpyToSymbol(counter, &start, sizeof start));
  CHECK(cudaMemcpyToSymbol(stride, &newStride, sizeof newStride));
  run();
  EXPECT_EQ(readCounter(), 1025u);

  unsigned *address;
  size_t size;
  CHECK(cudaGetSymbolAddress((void **)&address, counter));
  CHECK(cudaGetSymbolSize(&size, counter));
  EXPECT_EQ(size, sizeof(unsigned));
  EXPECT(valueAt(where) == address);
  CHECK(cudaMemset(address, 0, size));
  unsigned calls = heat(run);
  EXPECT_EQ(valueAt(address), 25 * calls);
  EXPECT_EQ(readCounter(), 25 * calls);
  return pass();
}
