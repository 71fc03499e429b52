// A graph that the program edits through the driver does what the edit says,
// whenever it comes, and with either cudart.
//
// REQUIRES: gpu
// RUN: %check unseen-graph-edits --variant-of fill --only native:always native:adaptive
// RUN: %check unseen-graph-edits-static --variant-of fill --only native:always native:adaptive

#include "driver.h"

__host__ __device__ int valueOf(int i, int divisor) {
  for (int round = 0; round < 300; ++round)
    i = (i + round) / divisor + i % divisor;
  return i;
}

__global__ void fill(int *out, int divisor) {
  out[threadIdx.x] = valueOf(threadIdx.x, divisor);
}

int main() {
  constexpr int N = 32;
  int *out = deviceZeros<int>(N);
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphNode_t node;
  size_t one = 1;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  fill<<<1, N, 0, stream>>>(out, 3);
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphGetNodes(graph, &node, &one));

  // Before any variant exists, and then once one has won.
  for (int divisor : {5, 7}) {
    cudaGraphExec_t exec;
    CHECK(cudaGraphInstantiate(&exec, graph, 0));
    auto replay = [&](int by) {
      CHECK(cudaGraphLaunch(exec, stream));
      EXPECT_EQ(toHost(out, N),
                tabulate<int>(N, [&](int i) { return valueOf(i, by); }));
    };
    for (int i = 0; i < 5; ++i)
      replay(3);
    CUDA_KERNEL_NODE_PARAMS params;
    void *args[] = {&out, &divisor};
    CHECK_DRIVER(DRIVER(cuGraphKernelNodeGetParams)(node, &params));
    params.kernelParams = args;
    CHECK_DRIVER(DRIVER(cuGraphExecKernelNodeSetParams)(exec, node, &params));
    heat([&] {
      fill<<<1, N, 0, stream>>>(out, 3);
      replay(divisor);
    });
  }
  return pass();
}
