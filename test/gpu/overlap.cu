// An overlapped launch reads all that was written before it: by a kernel, a
// memset, an upload or a copy, and also through a read-only pointer. So does a
// node of a graph.
//
// REQUIRES: gpu
// RUN: JITSPEC_POLICY=always JITSPEC_RECIPE=overlap JITSPEC_LOG=info \
// RUN:   timeout 60 %programs/native/overlap >%t.log 2>&1 || { cat %t.log; exit 1; }
// RUN: grep 'chose variant of step.*overlap' %t.log

#include "check.h"

constexpr int N = 1 << 16, Steps = 40;

// The first blocks read what the last blocks of the launch before wrote.
__global__ void step(unsigned *__restrict__ out,
                     const unsigned *__restrict__ in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[N - 1 - i] + 1;
}

int main() {
  unsigned *a = deviceZeros<unsigned>(N), *b = deviceZeros<unsigned>(N),
           *sevens = toDevice(std::vector<unsigned>(N, 7)), *pinned;
  CHECK(cudaMallocHost(&pinned, N * sizeof *a));
  std::fill_n(pinned, N, 7);
  cudaStream_t other;
  CHECK(cudaStreamCreate(&other));
  for (int round = 0; round < 300; ++round) {
    cudaStream_t stream = round % 2 ? other : nullptr;
    if (round % 3)
      CHECK(cudaMemcpyAsync(a, round % 3 == 1 ? pinned : sevens, N * sizeof *a,
                            cudaMemcpyDefault, stream));
    else
      CHECK(cudaMemsetAsync(a, 0, N * sizeof *a, stream));
    for (int i = 0; i < Steps; ++i, std::swap(a, b))
      step<<<N / 256, 256, 0, stream>>>(b, a);
    EXPECT_EQ(toHost(a, N),
              std::vector<unsigned>(N, Steps + (round % 3 ? 7 : 0)));
  }

  cudaGraph_t graph;
  cudaGraphExec_t exec;
  CHECK(cudaStreamBeginCapture(other, cudaStreamCaptureModeGlobal));
  CHECK(cudaMemsetAsync(a, 0, N * sizeof *a, other));
  for (int i = 0; i < Steps; ++i, std::swap(a, b))
    step<<<N / 256, 256, 0, other>>>(b, a);
  CHECK(cudaStreamEndCapture(other, &graph));
  CHECK(cudaGraphInstantiate(&exec, graph, 0));
  for (int round = 0; round < 300; ++round) {
    CHECK(cudaGraphLaunch(exec, round % 8 ? other : nullptr));
    EXPECT_EQ(toHost(a, N), std::vector<unsigned>(N, Steps));
  }
  return pass();
}
