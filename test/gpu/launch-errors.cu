// Queries work before any launch, a bad launch fails the same way hot as cold,
// and the JIT neither sets nor clears the last error.
//
// REQUIRES: gpu
// RUN: %check launch-errors

#include "check.h"

__global__ void __launch_bounds__(128) bounded(int *out, int add) {
  atomicAdd(out, add);
}
__global__ void unbounded(int *out, int add) { atomicAdd(out, add); }

int *total;
cudaError_t launch(void (*kernel)(int *, int), dim3 grid, dim3 block, int add) {
  void *args[] = {&total, &add};
  return cudaLaunchKernel((void *)kernel, grid, block, args, 0, nullptr);
}

// Which code a bad geometry gets depends on the CUDA release.
int rejected(cudaError_t code) {
  EXPECT(code == cudaErrorInvalidValue ||
         code == cudaErrorInvalidConfiguration ||
         code == cudaErrorLaunchOutOfResources);
  EXPECT_EQ(cudaGetLastError(), code);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  return code;
}

std::vector<int> badLaunches() {
  return {rejected(launch(unbounded, 1, 1025, 1)),
          rejected(launch(unbounded, 1, dim3(1, 1, 65), 1)),
          rejected(launch(unbounded, 0, 64, 1)),
          rejected(launch(unbounded, dim3(1, 65536), 64, 1)),
          rejected(launch(bounded, 1, 256, 1))};
}

int main() {
  cudaFuncAttributes attributes;
  CHECK(cudaFuncGetAttributes(&attributes, bounded));
  EXPECT_EQ(attributes.maxThreadsPerBlock, 128);
  int fit = 0;
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fit, unbounded, 64, 0));
  EXPECT(fit > 0);
  total = deviceZeros<int>(1);
  std::vector<int> cold = badLaunches();

  auto run = [](int add) {
    CHECK(launch(bounded, 1, 64, add));
    CHECK(launch(unbounded, 1, 64, add));
  };
  int want = 128 * heat([&] { run(1); });
  EXPECT_EQ(badLaunches(), cold);
  CHECK(launch(bounded, 1, 128, 1));
  CHECK(launch(unbounded, 1, 1024, 1));
  CHECK(cudaFuncGetAttributes(&attributes, unbounded));
  EXPECT_EQ(attributes.maxThreadsPerBlock, 1024);

  // An unread error outlives the making of new variants.
  EXPECT_EQ(cudaSetDevice(9999), cudaErrorInvalidDevice);
  want += 256 * heat([&] { run(2); }, [] { CHECK(cudaDeviceSynchronize()); });
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
  EXPECT_EQ(valueAt(total), want + 128 + 1024);
  return pass();
}
