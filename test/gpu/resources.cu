// A variant needs no more than the program has left for its own kernel: of the
// stack when it recurses, and of a multiprocessor beside a resident kernel.
//
// REQUIRES: gpu
// RUN: %check resources --alone --only native:always native:adaptive older:always

#include "check.h"

__host__ __device__ float descend(const float *w, int taps, int depth,
                                  float x) {
  if (!depth)
    return x;
  float down = 0, up = 0;
  for (int t = 0; t < taps; ++t)
    down += w[t] * x;
  float below = descend(w, taps, depth - 1, down);
  for (int t = 0; t < taps; ++t)
    up = up * below + w[t] * down;
  return up;
}

__global__ void recurse(float *out, const float *w, int taps, int depth) {
  *out = descend(w, taps, depth, *w + 3);
}

void deepInTheDefaultStack() {
  auto weights = tabulate<float>(32, [](int t) { return t == 31; });
  float *w = toDevice(weights), *out = deviceZeros<float>(1);
  heat([&] { recurse<<<1, 1>>>(out, w, 32, 7); });
  EXPECT_EQ(valueAt(out), 3.f);
}

struct Signals {
  int started, stop, gaveUp;
};

__global__ void stay(volatile Signals *host, unsigned *arrived) {
  if (!threadIdx.x) {
    if (atomicInc(arrived, gridDim.x - 1) == gridDim.x - 1)
      host->started = 1;
    for (long long end = clock64() + 4'000'000'000;
         !host->stop && !host->gaveUp;)
      if (clock64() > end)
        host->gaveUp = 1;
  }
  __syncthreads();
}

__global__ void smooth(float *out, const float *in, int taps, int pitch) {
  float sum = 0;
  for (int t = 0; t < taps; ++t)
    sum = sum / 2 + in[threadIdx.x + t * pitch];
  out[threadIdx.x] = sum;
}

void besideResidentKernel() {
  float *in = deviceZeros<float>(64 * 1024), *out = deviceZeros<float>(1024);
  unsigned *arrived = deviceZeros<unsigned>(1);
  int processors;
  volatile Signals *host;
  cudaStream_t streams[2];
  CHECK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  CHECK(cudaMallocHost((void **)&host, sizeof *host));
  for (cudaStream_t &s : streams)
    CHECK(cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking));
  for (const void *kernel : {(void *)stay, (void *)smooth})
    CHECK(cudaFuncSetAttribute(
        kernel, cudaFuncAttributePreferredSharedMemoryCarveout, 25));
  auto work = [&] { smooth<<<1, 1024, 0, streams[1]>>>(out, in, 64, 1024); };

  heat([&] {
    work();
    finish();
    host->started = host->stop = host->gaveUp = 0;
    stay<<<processors, 1024, 0, streams[0]>>>(host, arrived);
    while (!host->started)
      ;
    work();
    CHECK(cudaStreamSynchronize(streams[1]));
    host->stop = 1;
    EXPECT(!host->gaveUp);
  });
}

int main() {
  deepInTheDefaultStack();
  besideResidentKernel();
  return pass();
}
