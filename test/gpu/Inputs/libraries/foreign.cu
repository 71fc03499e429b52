// Built without -fjit-specialize, by several compilers.
#include "check.h"

namespace NAMESPACE {

__device__ int calls;
__global__ void count(int *out) { *out = ++calls; }

// Launches through a graph, and calls `during` while it is capturing.
int run(int *out, void (*during)()) {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  count<<<1, 1, 0, stream>>>(out);
  during();
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&exec, graph, 0));
  CHECK(cudaGraphLaunch(exec, stream));
  return valueAt(out);
}

void beginCapture(cudaStream_t stream) {
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
}

} // namespace NAMESPACE
