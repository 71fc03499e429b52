// A graph node of a kernel with a variant names the program's own function, and later
// edits of its arguments and grid take effect.
//
// REQUIRES: gpu
// RUN: %check graph-edit --variant-of fill --alone

#include "check.h"

constexpr int N = 256;
__global__ void clear(int *out) { out[threadIdx.x] = -1; }

// A division by a constant is much the faster, so a variant wins its race.
__host__ __device__ int valueOf(int i, int scale, int grid) {
  for (int round = 0; round < 300; ++round)
    i = (i + round) / scale + i % scale + grid;
  return i;
}
__global__ void fill(int *out, int scale) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = valueOf(i, scale, gridDim.x);
}

// The stock build has no such function.
extern "C" [[gnu::weak]] int jitspec_variant_key(const void *, void *);

bool awaitsVariant() {
  char key[64];
  return std::getenv("TEST_EXPECTS_VARIANTS") &&
         jitspec_variant_key((void *)fill, key) != 0;
}

int main() {
  int *out = deviceZeros<int>(N), scale = 3;
  cudaStream_t s;
  CHECK(cudaStreamCreate(&s));
  auto launch = [&] {
    clear<<<1, N, 0, s>>>(out);
    fill<<<2, 32, 0, s>>>(out, 3);
  };
  cudaGraphExec_t exec;
  auto replay = [&](int grid) {
    CHECK(cudaGraphLaunch(exec, s));
    auto want = [&](int i) {
      return i < grid * 32 ? valueOf(i, scale, grid) : -1;
    };
    EXPECT_EQ(toHost(out, N), tabulate<int>(N, want));
  };
  heat(launch);
  for (int tries = 0; awaitsVariant(); ++tries) {
    EXPECT(tries < 20);
    heat(launch);
  }

  cudaGraph_t graph;
  CHECK(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
  launch();
  CHECK(cudaStreamEndCapture(s, &graph));
  CHECK(cudaGraphInstantiate(&exec, graph, 0));
  replay(2);

  cudaGraphNode_t nodes[2], node = nullptr;
  cudaKernelNodeParams params;
  size_t count = 2;
  CHECK(cudaGraphGetNodes(graph, nodes, &count));
  for (size_t i = 0; i < count && !node; ++i) {
    CHECK(cudaGraphKernelNodeGetParams(nodes[i], &params));
    node = params.func == (void *)fill ? nodes[i] : nullptr;
  }
  EXPECT(node != nullptr);
  EXPECT_EQ(*static_cast<int *>(params.kernelParams[1]), 3);
  void *args[] = {&out, &scale};
  params.kernelParams = args;
  scale = 11, params.gridDim = 5;
  CHECK(cudaGraphExecKernelNodeSetParams(exec, node, &params));
  replay(5);

  // An explicit node with the hot values, edited before instantiation.
  cudaGraphNode_t added;
  scale = 3, params = {(void *)fill, 2, 32, 0, args, nullptr};
  CHECK(cudaGraphAddKernelNode(&added, graph, &node, 1, &params));
  CHECK(cudaGraphKernelNodeGetParams(added, &params));
  EXPECT(params.func == (void *)fill);
  scale = -4, params.gridDim = 8, params.kernelParams = args;
  CHECK(cudaGraphKernelNodeSetParams(added, &params));
  CHECK(cudaGraphInstantiate(&exec, graph, 0));
  heat([&] { replay(8); });
  return pass();
}
