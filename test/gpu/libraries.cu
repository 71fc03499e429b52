// One template kernel may be in several libraries, a library may be unloaded and
// loaded again, and code built by nvcc or without the flag runs beside ours,
// even when it captures unseen.
//
// REQUIRES: gpu
// RUN: %check libraries --racy --variant-of fill count own

#include "check.h"
#include <dlfcn.h>

extern "C" int first(int *out, int value), second(int *out, int value);
namespace by_nvcc {
int run(int *out, void (*during)());
}
namespace by_stock {
int run(int *out, void (*during)());
}
namespace in_library {
int run(int *out, void (*during)());
void beginCapture(cudaStream_t stream);
} // namespace in_library

__global__ void own(int *out, int n) {
  for (int i = 0; i < n; ++i)
    ++*out;
}

cudaStream_t stream;
int *total, want;

void launchOwn(int n) {
  own<<<1, 1, 0, stream>>>(total, n);
  want += n;
}

void testForeignCode(int *out) {
  heat([] { launchOwn(3); });
  EXPECT_EQ(by_nvcc::run(out, [] { launchOwn(3); }), 1);
  EXPECT_EQ(by_stock::run(out, [] { launchOwn(3); }), 1);
  // New values arrive while a capture that no hook saw is in progress.
  auto busy = [] { heat([] { launchOwn(4); }, [] {}); };
  EXPECT_EQ(in_library::run(out, busy), 1);
  EXPECT_EQ(valueAt(total), want);

  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaKernelNodeParams params;
  size_t nodes = 1;
  in_library::beginCapture(stream);
  own<<<1, 1, 0, stream>>>(total, 3);
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphGetNodes(graph, &node, &nodes));
  CHECK(cudaGraphKernelNodeGetParams(node, &params));
  EXPECT(params.func == (void *)own);
}

void testReloading(int *out) {
  for (int round = 0; round < 2; ++round) {
    void *library = dlopen("libplugin.so", RTLD_NOW);
    EXPECT(library != nullptr);
    auto *entry = reinterpret_cast<decltype(&first)>(dlsym(library, "plugin"));
    int calls = 0;
    heat([&] { EXPECT_EQ(entry(out, 5 + round), ++calls); });
    EXPECT_EQ(dlclose(library), 0);
    launchOwn(3);
    EXPECT_EQ(valueAt(total), want);
  }
}

int main() {
  int *out = deviceZeros<int>(2), calls = 0;
  total = deviceZeros<int>(1);
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  heat([&] {
    EXPECT_EQ(first(out, 2), ++calls);
    EXPECT_EQ(second(out, 3), calls);
  });
  testForeignCode(out);
  testReloading(out);
  return pass();
}
