// These kernels last a number of cycles, whatever their code. So each races
// itself, and must end in a draw: with an empty queue, a full one, or in a graph.
//
// REQUIRES: gpu
// RUN: for mode in waits queues graph; do \
// RUN:   JITSPEC_CACHE_DIR=%t.cache/$mode JITSPEC_WAIT=1 JITSPEC_LOG=info \
// RUN:     flock %programs/gpu.lock timeout 60 %programs/native/self-race $mode >%t.log 2>&1; \
// RUN:   grep PASS %t.log && ! grep 'variant of' %t.log && \
// RUN:   grep -c 'declined.*no variant is clearly faster' %t.log | grep -x 6 || { cat %t.log; exit 1; }; \
// RUN: done

#include "check.h"
#include <string>

template <int Cycles> __global__ void last() {
  for (long long end = clock64() + Cycles; clock64() < end;)
    ;
}

template <int Cycles> void launchOne(cudaStream_t stream) {
  last<Cycles><<<1, 32, 0, stream>>>();
}

int main(int, char **argv) {
  std::string mode = argv[1];
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  void (*kernels[])(cudaStream_t) = {launchOne<1000>,  launchOne<3000>,
                                     launchOne<10000>, launchOne<30000>,
                                     launchOne<90000>, launchOne<400000>};
  auto step = [&] {
    for (auto launch : kernels) {
      launch(stream);
      if (mode == "waits")
        CHECK(cudaStreamSynchronize(stream));
    }
  };
  cudaGraphExec_t exec = nullptr;
  if (cudaGraph_t graph; mode == "graph") {
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    step();
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&exec, graph));
  }
  for (int i = 0; i < 2500; ++i) {
    if (exec)
      CHECK(cudaGraphLaunch(exec, stream));
    else
      step();
    if (i % 4 == 3)
      CHECK(cudaStreamSynchronize(stream));
  }
  return pass();
}
