// What the program does through the driver, or on a thread without a context,
// has the effect that it has in a stock build.
//
// REQUIRES: gpu
// RUN: %check unseen-calls --variant-of sharedBytes

#include "driver.h"
#include <atomic>
#include <thread>

__global__ void sharedBytes(unsigned *out, int n) {
  unsigned bytes, blocks = 2;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
#if __CUDA_ARCH__ >= 900
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(blocks));
#endif
  for (int i = 0; i < n; ++i)
    out[i] = i ? blocks : bytes;
}

void attributesReachVariants(unsigned *out) {
  auto launch = [&](int bytes) {
    sharedBytes<<<4, 1, bytes>>>(out, 2);
    return cudaGetLastError();
  };
  heat([&] { CHECK(launch(1024)); });
  cudaFunction_t function;
  cudaFuncAttributes kernel;
  CHECK(cudaGetFuncBySymbol(&function, (void *)sharedBytes));
  CHECK(cudaFuncGetAttributes(&kernel, sharedBytes));
  auto set = [&](CUfunction_attribute name, int value) {
    CHECK_DRIVER(DRIVER(cuFuncSetAttribute)(function, name, value));
  };
  CHECK(launch(1024));

  set(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 512);
  EXPECT_EQ(launch(1024), cudaErrorInvalidValue);
  if (kernel.ptxVersion >= 90) {
    set(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, 2);
    set(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT, 1);
    set(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH, 1);
  }
  CHECK(launch(256));
  EXPECT_EQ(toHost(out, 2), std::vector<unsigned>{256, 2});
}

__global__ void clear(unsigned *out, int n) {
  for (int i = 0; i < n; ++i)
    out[i] = 0;
}

void anyThreadFreesAGraph(unsigned *out) {
  static std::atomic<bool> freed;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaUserObject_t object;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  clear<<<1, 1, 0, stream>>>(out, 2);
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaUserObjectCreate(
      &object, nullptr, [](void *) { freed = true; }, 1,
      cudaUserObjectNoDestructorSync));
  CHECK(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  CHECK(cudaGraphInstantiate(&exec, graph, 0));
  CHECK(cudaGraphDestroy(graph));
  for (int i = 0; i < 4; ++i)
    CHECK(cudaGraphLaunch(exec, stream));
  finish();
  std::thread([&] { CHECK(cudaGraphExecDestroy(exec)); }).join();
  for (int wait = 0; !freed; ++wait) {
    EXPECT(wait < 1000);
    finish();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

int main() {
  unsigned *out = deviceZeros<unsigned>(2);
  attributesReachVariants(out);
  anyThreadFreesAGraph(out);
  return pass();
}
