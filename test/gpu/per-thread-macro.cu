// With -DCUDA_API_PER_THREAD_DEFAULT_STREAM, a launch that names no stream goes
// to the one that cudart's calls take for stream 0.
//
// REQUIRES: gpu
// RUN: %check per-thread-macro

#include "check.h"

__global__ void setSlowly(volatile int *flag, int value, long long cycles) {
  long long end = clock64() + cycles;
  while (clock64() < end)
    ;
  *flag = value;
}

int main() {
  int *flag;
  CHECK(cudaMallocHost(&flag, sizeof *flag));
  int round = 0;
  heat([&] { setSlowly<<<1, 1>>>(flag, ++round, 1000000); },
       [&] {
         CHECK(cudaStreamSynchronize(0));
         EXPECT_EQ(*flag, round);
       });

  // The legacy stream cannot be captured.
  cudaGraph_t graph;
  size_t nodes = 0;
  CHECK(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  setSlowly<<<1, 1>>>(flag, 0, 0);
  CHECK(cudaGetLastError());
  CHECK(cudaStreamEndCapture(0, &graph));
  CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));
  EXPECT_EQ(nodes, size_t(1));
  return pass();
}
