// After a fork that precedes all CUDA calls, both processes can use the GPU.
// After a device reset, hot kernels see their variables' initial values again.
//
// REQUIRES: gpu
// RUN: %check fork-and-reset

#include "check.h"
#include <sys/wait.h>
#include <unistd.h>

__device__ int counter = 40;
__constant__ int stride = 2;

__global__ void advance(int times) { counter += stride * times; }

int readCounter() {
  finish();
  int value;
  CHECK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  return value;
}

void runWithStride(int value) {
  CHECK(cudaMemcpyToSymbol(stride, &value, sizeof value));
  int calls = heat([] { advance<<<1, 1>>>(3); });
  EXPECT_EQ(readCounter(), 40 + calls * 3 * value);
}

int main() {
  pid_t child = fork();
  EXPECT(child >= 0);
  if (child == 0) {
    alarm(10); // A stuck child must not keep its parent waiting.
    runWithStride(7);
    return 0;
  }
  runWithStride(5);
  int status;
  EXPECT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);

  CHECK(cudaDeviceReset());
  for (int i = 0; i < 300; ++i)
    advance<<<1, 1>>>(3);
  EXPECT_EQ(readCounter(), 40 + 300 * 3 * 2);
  return pass();
}
