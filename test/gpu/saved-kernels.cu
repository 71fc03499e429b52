// An NVRTC kernel and a variant are saved, then loaded and run by a process that
// has no worker, cache or toolkit to turn to.
//
// REQUIRES: gpu
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: JITSPEC_POLICY=always timeout 60 %programs/older/saved-kernels save >arch
// RUN: jitspec compile %programs/older/saved-kernels --kernel blend --arch $(cat arch) \
// RUN:   --arg 2=512 --arg 3=3 --block 32 --grid 16 --distinct --recipe early+merge2 \
// RUN:   --constant Table=0100000002000000 --emit kernel -o strict.kernel
// RUN: rm -r %t.cache
// RUN: JITSPEC_WORKER=absent JITSPEC_CUDA_PATH=absent CUDA_DISABLE_PTX_JIT=1 \
// RUN:   timeout 60 %programs/older/saved-kernels load
// RUN: test ! -e %t.cache

#include "check.h"
#include <fstream>
#include <jitspec/jitspec.hpp>

#define EXPECT_STATUS(Want, ...)                                               \
  do {                                                                         \
    if (jitspec::Status Got = (__VA_ARGS__); Got.code() != (Want))             \
      fail(__FILE__, __LINE__, #__VA_ARGS__, Got.message());                   \
  } while (0)

template <class T> T take(jitspec::Result<T> result) {
  EXPECT_STATUS(JITSPEC_SUCCESS, result);
  return std::move(*result);
}

constexpr int Count = 512;
__device__ int Offset;
__constant__ int Table[2] = {1, 2};

__global__ void blend(int *out, const int *in, int count, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, sum = Offset;
  if (i >= count)
    return;
  for (int round = 0; round < rounds; ++round)
    sum += in[(i + round) % count] * Table[round % 2];
  out[i] = sum;
}

static std::vector<int> blended(int offset) {
  return tabulate<int>(Count, [&](int i) {
    return offset + i + (i + 1) % Count * 2 + (i + 2) % Count;
  });
}

static int *ramp() {
  return toDevice(tabulate<int>(Count, [](int i) { return i; }));
}

static void save() {
  jitspec::Cache cache = take(jitspec::Cache::open());
  EXPECT_STATUS(JITSPEC_ERROR_NOT_FOUND, jitspec::variantKey(blend));
  int *out = deviceZeros<int>(Count);
  blend<<<16, 32>>>(out, ramp(), Count, 3);
  EXPECT_EQ(toHost(out, Count), blended(0));
  EXPECT_STATUS(
      JITSPEC_SUCCESS,
      cache.saveKernel(take(jitspec::variantKey(blend)), "variant.kernel"));

  cudaDeviceProp gpu;
  CHECK(cudaGetDeviceProperties(&gpu, 0));
  jitspec::Source source;
  source.Text = "template <int N> __global__ void times(int *data) { "
                "data[threadIdx.x] *= N; }";
  source.Expressions = {"times<7>"};
  source.Arch = "sm_" + std::to_string(gpu.major * 10 + gpu.minor);
  std::puts(source.Arch.c_str());
  EXPECT_STATUS(JITSPEC_SUCCESS,
                cache.saveKernel(take(cache.compile(source)).Key,
                                 "nvrtc.kernel", "times<7>"));
  source.Arch = gpu.major == 7 ? "sm_80" : "sm_75";
  EXPECT_STATUS(
      JITSPEC_SUCCESS,
      cache.saveKernel(take(cache.compile(source)).Key, "other.kernel"));
}

static void runNvrtcKernel() {
  int *data = ramp();
  void *arguments[] = {&data};
  jitspec::Kernel kernel = take(jitspec::Kernel::open("nvrtc.kernel"));
  // The CUfunction is an ordinary one, which cudart launches too.
  CHECK(cudaLaunchKernel(take(kernel.load()), 1, 4, arguments));
  EXPECT_EQ(toHost(data, 5), std::vector<int>{0, 7, 14, 21, 4});
  EXPECT_STATUS(JITSPEC_ERROR_WRONG_ARCH,
                take(jitspec::Kernel::open("other.kernel")).load());
}

static void runVariant(const char *path, bool strict) {
  int *out = deviceZeros<int>(Count), *in = ramp(), count = Count, rounds = 3;
  int *table = toDevice<int>({1, 2});
  void *arguments[] = {&out, &in, &count, &rounds};
  jitspec_launch launch = {{16, 1, 1}, {32, 1, 1}, arguments};

  jitspec::Kernel kernel = take(jitspec::Kernel::open(path));
  EXPECT_EQ(kernel.describe().variable_count, 2U);
  EXPECT_STATUS(JITSPEC_ERROR_INVALID_ARGUMENT, kernel.load());
  EXPECT_STATUS(JITSPEC_SUCCESS,
                kernel.bind("Offset", toDevice<int>({100}), sizeof(int)));
  EXPECT_STATUS(JITSPEC_SUCCESS, kernel.bind("Table", table, sizeof(Table)));
  EXPECT_STATUS(JITSPEC_SUCCESS, kernel.launch(launch));
  EXPECT_EQ(toHost(out, Count), blended(100));

  rounds = 4;
  EXPECT_STATUS(JITSPEC_ERROR_WRONG_FACTS, kernel.launch(launch));
  std::puts(jitspec_last_error());
  rounds = 3;
  if (!strict)
    return;
  EXPECT_EQ(take(kernel.check(launch))[0], 8U);
  launch.grid[0] = 15;
  EXPECT_STATUS(JITSPEC_ERROR_WRONG_FACTS, kernel.launch(launch));
  launch.grid[0] = 16;
  arguments[1] = &out;
  EXPECT_STATUS(JITSPEC_ERROR_WRONG_FACTS, kernel.launch(launch));
  arguments[1] = &in;
  copyTo(table, {1, 3});
  EXPECT_STATUS(JITSPEC_ERROR_WRONG_FACTS, kernel.launch(launch));
}

int main(int, char **arguments) {
  if (arguments[1] == std::string("save")) {
    save();
    return 0;
  }
  runNvrtcKernel();
  runVariant("variant.kernel", false);
  runVariant("strict.kernel", true);
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);)
    for (const char *compiler : {"libLLVM", "libnvrtc", "libnvJitLink"})
      EXPECT(line.find(compiler) == std::string::npos);
  return pass();
}
