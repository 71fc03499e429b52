// Launches with ever-changing arguments, grids and streams leave host memory,
// device memory, descriptors and the cache flat.
//
// usage: endurance LAUNCHES
//
// REQUIRES: gpu
// RUN: JITSPEC_WAIT=1 timeout 120 %programs/older/endurance 1000000 | grep PASS

#include "check.h"
#include <filesystem>
#include <fstream>

__global__ void add(unsigned long long *total, unsigned rounds, unsigned step) {
  if (blockIdx.x + threadIdx.x == 0)
    for (unsigned r = 0; r < rounds; ++r)
      atomicAdd(total, step);
}

struct Usage {
  double hostMegabytes, deviceMegabytes;
  long descriptors, cacheFiles;
};

Usage measure() {
  finish();
  namespace fs = std::filesystem;
  size_t pages, resident, free, total;
  std::ifstream("/proc/self/statm") >> pages >> resident;
  CHECK(cudaMemGetInfo(&free, &total));
  Usage now{resident / 256., (total - free) / 1048576.,
            std::distance(fs::directory_iterator("/proc/self/fd"), {}),
            std::distance(fs::recursive_directory_iterator(
                              std::getenv("JITSPEC_CACHE_DIR")),
                          {})};
  std::printf(
      "host %.1f MB, device %.1f MB, %ld descriptors, %ld files in the cache\n",
      now.hostMegabytes, now.deviceMegabytes, now.descriptors, now.cacheFiles);
  return now;
}

int main(int, char **argv) {
  const long launches = std::atol(argv[1]);
  unsigned long long *total = deviceZeros<unsigned long long>(64), want = 0;
  cudaStream_t stream = nullptr;
  unsigned random = 1;
  Usage early{};
  for (long i = 0; i < launches; ++i) {
    if (i % 1000 == 0) {
      if (stream)
        CHECK(cudaStreamDestroy(stream));
      CHECK(cudaStreamCreate(&stream));
    }
    if (i == launches / 5)
      early = measure();
    random = random * 69069 + 1;
    unsigned rounds = random >> 29;
    add<<<1 + i % 13, 1 + i % 61, 0, stream>>>(total + i % 64, rounds, random);
    want += 1ull * rounds * random;
  }
  Usage late = measure();
  for (unsigned long long part : toHost(total, 64))
    want -= part;
  EXPECT_EQ(want, 0u);
  // Other tests share the device, so its figure is only printed.
  EXPECT(late.hostMegabytes - early.hostMegabytes < 4);
  EXPECT_EQ(late.descriptors, early.descriptors);
  EXPECT_EQ(late.cacheFiles, early.cacheFiles);
  return pass();
}
