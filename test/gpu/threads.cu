// Sixteen threads launch shared and private kernels at once. Each launch keeps
// its own arguments and goes to its own thread's default stream.
//
// REQUIRES: gpu
// RUN: %check threads --racy

#include "check.h"
#include <thread>
#include <utility>

constexpr int Workers = 16, N = 64;
using Kernel = void (*)(unsigned *, unsigned);

template <int Id> __global__ void bump(unsigned *out, unsigned amount) {
  out[threadIdx.x] += amount * (Id + 1) + threadIdx.x;
}

void launch(Kernel kernel, unsigned *out, unsigned amount) {
  void *args[] = {&out, &amount};
  CHECK(cudaLaunchKernel((void *)kernel, 1, N, args, 0, nullptr));
}

void work(unsigned id, Kernel own, unsigned *out) {
  unsigned sum = 0, launches = 0;
  auto run = [&](unsigned amount) {
    launch(bump<0>, out, amount);
    launch(own, out, amount);
    sum += amount + amount * (id + 1), launches += 2;
  };
  heat([&] { run(id % 3 + 1); }, [] { CHECK(cudaStreamSynchronize(nullptr)); });
  run(100 + id);

  // Only a launch that reaches this thread's stream is captured, and not run.
  cudaGraph_t graph;
  size_t nodes;
  CHECK(cudaStreamBeginCapture(cudaStreamPerThread,
                               cudaStreamCaptureModeThreadLocal));
  launch(own, out, id % 3 + 1);
  CHECK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));
  EXPECT_EQ(nodes, 1u);

  std::vector<unsigned> got(N);
  CHECK(cudaMemcpyAsync(got.data(), out, N * sizeof *out, cudaMemcpyDefault));
  CHECK(cudaStreamSynchronize(nullptr));
  auto want = [&](unsigned i) { return sum + launches * i; };
  EXPECT_EQ(got, tabulate<unsigned>(N, want));
}

template <int... Ids> void runAll(std::integer_sequence<int, Ids...>) {
  unsigned *out = deviceZeros<unsigned>(Workers * N);
  Kernel kernels[] = {bump<Ids>...};
  std::thread threads[] = {
      std::thread(work, Ids, kernels[Ids], out + Ids * N)...};
  for (std::thread &thread : threads)
    thread.join();
}

int main() {
  runAll(std::make_integer_sequence<int, Workers>());
  return pass();
}
