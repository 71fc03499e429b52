// A kernel that only ever runs in a graph gets a variant, and edits of the
// instantiated graph still take effect afterwards.
//
// REQUIRES: gpu
// RUN: for build in native older; do for policy in adaptive adaptive always; do \
// RUN:   JITSPEC_POLICY=$policy JITSPEC_WAIT=1 JITSPEC_LOG=info \
// RUN:     timeout 60 %programs/$build/graph-gain >%t.log 2>&1; cat %t.log; \
// RUN:   grep PASS %t.log && grep "chose variant of digitSum" %t.log || exit; \
// RUN: done; done
//
// Also with a static cudart, and with cuBLAS loaded if the toolkit has it.
// RUN: export JITSPEC_WAIT=1 JITSPEC_LOG=info JITSPEC_CACHE_DIR=%t.cache/static
// RUN: LD_PRELOAD=$(ls %cuda/lib64/libcublas.so.1? || true) timeout 60 %programs/native/graph-gain-static >%t.log 2>&1
// RUN: grep "chose variant of digitSum" %t.log

#include "check.h"

constexpr unsigned N = 1 << 20;

__host__ __device__ unsigned sumOf(unsigned i, unsigned base, unsigned rounds) {
  unsigned sum = 0;
  for (unsigned r = 0; r < rounds; ++r)
    sum += (i * 31 + r * sum) % base;
  return sum;
}

__global__ void digitSum(unsigned *out, unsigned base, unsigned rounds) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = sumOf(i, base, rounds);
}

int main() {
  unsigned *out = deviceZeros<unsigned>(N), base = 8, rounds = 64;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t edited, updated;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  digitSum<<<N / 256, 256, 0, stream>>>(out, base, rounds);
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&edited, graph, 0));

  auto replay = [&](cudaGraphExec_t exec, int times) {
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < times; ++i) {
      CHECK(cudaGraphLaunch(exec, stream));
      CHECK(cudaStreamSynchronize(stream));
    }
    std::chrono::duration<double, std::micro> took =
        std::chrono::steady_clock::now() - start;
    std::fprintf(stderr, "%.1f us a replay\n", took.count() / times);
    std::vector<unsigned> got = toHost(out, N);
    for (unsigned i = 0; i < N; i += 97)
      EXPECT_EQ(got[i], sumOf(i, base, rounds));
  };
  replay(edited, 400);
  replay(edited, 100);
  CHECK(cudaGraphInstantiate(&updated, graph, 0));
  replay(updated, 100);

  cudaGraphNode_t node;
  cudaKernelNodeParams params;
  size_t one = 1;
  void *args[] = {&out, &base, &rounds};
  CHECK(cudaGraphGetNodes(graph, &node, &one));
  CHECK(cudaGraphKernelNodeGetParams(node, &params));
  EXPECT(params.func == (void *)digitSum);
  params.kernelParams = args;
  base = 7;
  CHECK(cudaGraphExecKernelNodeSetParams(edited, node, &params));
  replay(edited, 10);

  rounds = 5;
  cudaGraphExecUpdateResultInfo result;
  CHECK(cudaGraphKernelNodeSetParams(node, &params));
  CHECK(cudaGraphExecUpdate(updated, graph, &result));
  replay(updated, 10);
  return pass();
}
