// Our device code and that of an `nvcc -dc` archive call each other, and share
// variables. The archive's kernel is launched by its host code and by ours.
//
// REQUIRES: gpu
// RUN: %programs/native/nvcc-archive | grep PASS
// RUN: %programs/native/nvcc-archive-by-host | grep PASS

#include "check.h"
#include "vendor/vendor.h"

using vendor::Mixed;

__device__ int offset = 5;
__device__ int usersOffset() { return offset; }

__global__ void ours(Mixed *value) {
  *value = vendor::combine(*value, true, -3, 0.5f);
  ++vendor::calls;
}

int main() {
  int scale = 7, calls, newOffset = 6;
  CHECK(cudaMemcpyToSymbol(vendor::scale, &scale, sizeof scale));
  Mixed *value = toDevice(std::vector<Mixed>{{10, 1.25, {-4, 0}}});
  ours<<<1, 1>>>(value);
  Mixed got = valueAt(value);
  EXPECT(got.small == 7 && got.wide == 3 && got.pair[1] == -28);
  CHECK(cudaMemcpyFromSymbol(&calls, vendor::calls, sizeof calls));
  EXPECT_EQ(calls, 102);

  int *out = deviceZeros<int>(3);
  vendor::launchFill(out, got);
  CHECK(cudaMemcpyToSymbol(offset, &newOffset, sizeof newOffset));
  vendor::fill<<<1, 1>>>(out + 1, got);
  int *last = out + 2;
  got.pair[1] = 1;
  void *args[] = {&last, &got};
  CHECK(cudaLaunchKernel(vendor::fill, 1, 1, args));
  EXPECT_EQ(toHost(out, 3), std::vector<int>{-191, -190, 13});
  EXPECT_EQ(vendor::managedLaunches(), 3);
  return pass();
}
