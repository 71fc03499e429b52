// Every cudart call that takes a kernel or a device symbol works, under its
// per-thread name and with a static cudart too, and as the program's first call.
//
// REQUIRES: gpu
// RUN: %check every-call
// RUN: %check every-call-per-thread --only native:always older:mismatch
// RUN: %check every-call-static --only native:always older:mismatch

#include "driver.h"
#include <cstring>
#include <sys/wait.h>
#include <unistd.h>

#pragma clang diagnostic ignored "-Wdeprecated-declarations"

__device__ int total[2] = {0, 10};
__constant__ int weight = 2;

__global__ void __launch_bounds__(256) add(char unused, int amount) {
  atomicAdd(&total[1], amount * weight);
}

namespace {

constexpr auto In = cudaMemcpyHostToDevice, Out = cudaMemcpyDeviceToHost;
const void *const kernel = (void *)add;
char zero = 0;
int amount = 3, other = 4, want = 10, factor = 2;
void *args[] = {&zero, &amount}, *otherArgs[] = {&zero, &other};
const cudaLaunchConfig_t config = {1, 1};

int readTotal() {
  finish();
  int value;
  CHECK(cudaMemcpyFromSymbol(&value, total, sizeof value, sizeof value));
  return value;
}

void added(int n) { EXPECT_EQ(readTotal(), want += n * factor); }

void launch() {
  add<<<1, 1>>>(0, amount);
  added(amount);
}

cudaFuncAttributes attributes() {
  cudaFuncAttributes result;
  CHECK(cudaFuncGetAttributes(&result, kernel));
  return result;
}

struct Graph {
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaGraphNode_t node;
  Graph() { CHECK(cudaGraphCreate(&graph, 0)); }
  void run() {
    CHECK(cudaGraphInstantiate(&exec, graph, 0));
    rerun();
  }
  void rerun() {
    CHECK(cudaGraphLaunch(exec, nullptr));
    finish();
  }
};

void launchKernel() {
  CHECK(cudaLaunchKernel(kernel, 1, 1, args));
  added(amount);
}
void launchEx() {
  CHECK(cudaLaunchKernelExC(&config, kernel, args));
  added(amount);
}
void launchCooperative() {
  CHECK(cudaLaunchCooperativeKernel(kernel, 1, 1, args));
  added(amount);
}
void getKernel() {
  cudaKernel_t handle;
  CHECK(cudaGetKernel(&handle, kernel));
#if CUDART_VERSION < 12080
  CHECK(cudaLaunchKernel((void *)handle, 1, 1, args));
  added(amount);
#else
  CHECK(cudaKernelSetAttributeForDevice(
      handle, cudaFuncAttributeMaxDynamicSharedMemorySize, 60 << 10, 0));
  CHECK(cudaLaunchKernel((void *)handle, 1, 1, args, 60 << 10));
  added(amount);

  // cudart's header says that the function's own attribute wins, and 13.0 takes
  // the later one. Either way, all builds must agree.
  constexpr auto limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
  CHECK(cudaFuncSetAttribute(kernel, limit, 62 << 10));
  CHECK(cudaKernelSetAttributeForDevice(handle, limit, 50 << 10, 0));
  std::printf("limit %d\n", attributes().maxDynamicSharedSizeBytes);
  CHECK(cudaFuncSetAttribute(kernel, limit, 62 << 10));
  CHECK(cudaLaunchKernel(kernel, 1, 1, args, 62 << 10));
  added(amount);
#endif
}
void getFunction() {
  cudaFunction_t function;
  CHECK(cudaGetFuncBySymbol(&function, kernel));
  CHECK_DRIVER(DRIVER(cuLaunchKernel)(function, 1, 1, 1, 1, 1, 1, 0, nullptr,
                                      args, nullptr));
  added(amount);
}
void getAttributes() { EXPECT_EQ(attributes().maxThreadsPerBlock, 256); }
void setAttribute() {
  CHECK(cudaFuncSetAttribute(
      kernel, cudaFuncAttributePreferredSharedMemoryCarveout, 50));
  EXPECT_EQ(attributes().preferredShmemCarveout, 50);
}
void setCacheConfig() {
  CHECK(cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferL1));
}
void setSharedConfig() {
  CHECK(cudaFuncSetSharedMemConfig(kernel, cudaSharedMemBankSizeFourByte));
}
void getName() {
  const char *name;
  CHECK(cudaFuncGetName(&name, kernel));
  EXPECT(!std::strcmp(name, "_Z3addci"));
}
void getParamInfo() {
  size_t offset, size;
  CHECK(cudaFuncGetParamInfo(kernel, 1, &offset, &size));
  EXPECT(offset == 4 && size == 4);
}
void occupancy() {
  int blocks;
  // The parentheses avoid the template, which calls the next function instead.
  CHECK(
      (cudaOccupancyMaxActiveBlocksPerMultiprocessor)(&blocks, kernel, 256, 0));
  std::printf("%d blocks\n", blocks);
}
void occupancyWithFlags() {
  int blocks;
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, kernel,
                                                               128, 0, 0));
  std::printf("%d blocks\n", blocks);
}
void availableShared() {
  size_t bytes;
  CHECK(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, kernel, 8, 64));
  std::printf("%zu bytes\n", bytes);
}
// These two depend on the GPU, so they only print for comparison with stock.
void clusterSize() {
  int size = 0;
  cudaLaunchConfig_t wide = {16, 32};
  int code = cudaOccupancyMaxPotentialClusterSize(&size, kernel, &wide);
  std::printf("size %d, codes %d %d\n", size, code, cudaGetLastError());
}
void activeClusters() {
  int count = 0;
  cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t wide = {16, 32, 0, nullptr, &cluster, 1};
  int code = cudaOccupancyMaxActiveClusters(&count, kernel, &wide);
  std::printf("%d clusters, codes %d %d\n", count, code, cudaGetLastError());
}

void toSymbol() { CHECK(cudaMemcpyToSymbol(weight, &++factor, 4)); }
void toSymbolAsync() {
  CHECK(cudaMemcpyToSymbolAsync(weight, &++factor, 4, 0, In));
}
void fromSymbol() {
  int value;
  CHECK(cudaMemcpyFromSymbol(&value, weight, 4));
  EXPECT_EQ(value, factor);
  EXPECT_EQ(cudaMemcpyFromSymbol(&value, weight, 4, 4), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
}
void fromSymbolAsync() {
  int value;
  CHECK(cudaMemcpyFromSymbolAsync(&value, total, 4, 4, Out));
  finish();
  EXPECT_EQ(value, want);
}
void symbolSize() {
  size_t size;
  CHECK(cudaGetSymbolSize(&size, total));
  EXPECT_EQ(size, sizeof total);
  EXPECT_EQ(cudaGetSymbolSize(&size, want), cudaErrorInvalidSymbol);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidSymbol);
}
void symbolAddress() {
  int *address;
  CHECK(cudaGetSymbolAddress((void **)&address, total));
  EXPECT_EQ(valueAt(address + 1), want);
}

void kernelNode() {
  Graph g;
  cudaKernelNodeParams params = {(void *)add, 1, 1, 0, args}, read;
  CHECK(cudaGraphAddKernelNode(&g.node, g.graph, nullptr, 0, &params));
  CHECK(cudaGraphKernelNodeGetParams(g.node, &read));
  EXPECT(read.func == kernel);
  params.kernelParams = otherArgs;
  CHECK(cudaGraphKernelNodeSetParams(g.node, &params));
  g.run(), added(other);
  params.kernelParams = args;
  CHECK(cudaGraphExecKernelNodeSetParams(g.exec, g.node, &params));
  g.rerun(), added(amount);
}
void genericNode() {
  Graph g;
  cudaGraphNodeParams params = {cudaGraphNodeTypeKernel};
  params.kernel.func = (void *)add;
  params.kernel.gridDim = params.kernel.blockDim = dim3(1);
  params.kernel.kernelParams = args;
#if CUDART_VERSION < 13000
  CHECK(cudaGraphAddNode(&g.node, g.graph, nullptr, 0, &params));
#else
  CHECK(cudaGraphAddNode(&g.node, g.graph, nullptr, nullptr, 0, &params));
#endif
  EXPECT(params.kernel.func == kernel);
  params.kernel.kernelParams = otherArgs;
  CHECK(cudaGraphNodeSetParams(g.node, &params));
  g.run(), added(other);
  params.kernel.kernelParams = args;
  CHECK(cudaGraphExecNodeSetParams(g.exec, g.node, &params));
  g.rerun(), added(amount);
}
void toSymbolNode() {
  Graph g;
  int values[] = {20, 30, 40};
  CHECK(cudaGraphAddMemcpyNodeToSymbol(&g.node, g.graph, nullptr, 0, weight,
                                       &values[0], 4, 0, In));
  CHECK(cudaGraphMemcpyNodeSetParamsToSymbol(g.node, weight, &values[1], 4, 0,
                                             In));
  g.run(), factor = 30, launch();
  CHECK(cudaGraphExecMemcpyNodeSetParamsToSymbol(g.exec, g.node, weight,
                                                 &values[2], 4, 0, In));
  g.rerun(), factor = 40;
}
void fromSymbolNode() {
  Graph g;
  int value;
  CHECK(cudaGraphAddMemcpyNodeFromSymbol(&g.node, g.graph, nullptr, 0, &value,
                                         total, 4, 0, Out));
  CHECK(
      cudaGraphMemcpyNodeSetParamsFromSymbol(g.node, &value, total, 4, 4, Out));
  g.run();
  EXPECT_EQ(value, want);
  CHECK(cudaGraphExecMemcpyNodeSetParamsFromSymbol(g.exec, g.node, &value,
                                                   weight, 4, 0, Out));
  g.rerun();
  EXPECT_EQ(value, factor);
}

void (*const calls[])() = {
    launchKernel,       launchEx,        launchCooperative, getKernel,
    getFunction,        getAttributes,   setAttribute,      setCacheConfig,
    setSharedConfig,    getName,         getParamInfo,      occupancy,
    occupancyWithFlags, availableShared, clusterSize,       activeClusters,
    toSymbol,           toSymbolAsync,   fromSymbol,        fromSymbolAsync,
    symbolSize,         symbolAddress,   kernelNode,        genericNode,
    toSymbolNode,       fromSymbolNode};

} // namespace

// With an argument, makes each call first in a process of its own.
int main(int argc, char **) {
  if (argc == 1)
    heat(launch);
  for (auto call : calls) {
    std::fflush(stdout);
    if (pid_t child = argc > 1 ? fork() : 0) {
      int status;
      EXPECT_EQ(waitpid(child, &status, 0), child);
      EXPECT_EQ(status, 0);
      continue;
    }
    call();
    launch();
    if (argc > 1)
      return 0;
  }
  return pass();
}
