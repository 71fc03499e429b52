// A program whose SASS does not fit fails as stock does when the JIT is off.
// Otherwise only the kernel that it uses is compiled, and only once.
//
// REQUIRES: gpu
// RUN: ! JITSPEC_POLICY=off timeout 60 %programs/older/one-launch 2>%t.off || exit 1
// RUN: grep cudaErrorNoKernelImageForDevice %t.off
//
// RUN: JITSPEC_LOG=info timeout 60 %programs/older/one-launch 2>%t.cold
// RUN: grep '^jitspec: compiled used' %t.cold
// RUN: test $(grep -c spare %t.cold) = 0
//
// RUN: JITSPEC_LOG=info timeout 60 %programs/older/one-launch 2>%t.warm
// RUN: grep '^jitspec: cache hit used' %t.warm
// RUN: test $(grep -c '^jitspec: compiled' %t.warm) = 0

#include "check.h"

__global__ void used(int *out, int value) { out[threadIdx.x] = value; }
__global__ void spare(int *out) { *out = 0; }

int main() {
  int *out = deviceZeros<int>(4);
  used<<<1, 4>>>(out, 7);
  EXPECT_EQ(toHost(out, 4), std::vector<int>(4, 7));
  return pass();
}
