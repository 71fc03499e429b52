// A variant is launched with the attributes that the program gave: cluster
// shape, cooperation, programmatic launch and completion events.
//
// REQUIRES: gpu
// RUN: %check launch-attributes --variant-of clusterSize produce consume

#include "check.h"

// An older build has no cluster instructions, and reports what it was told.
__global__ void clusterSize(unsigned *out, unsigned told, int n) {
#if __CUDA_ARCH__ >= 900
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(told));
#endif
  for (int i = 0; i < n; ++i)
    out[blockIdx.x * n + i] = told;
}

__global__ void produce(unsigned *cell, int n) {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
  __nanosleep(20000);
#endif
  for (int i = 0; i < n; ++i)
    atomicAdd(cell, 1);
}

__global__ void consume(unsigned *out, const unsigned *cell, int n) {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
  for (int i = 0; i < n; ++i)
    out[i] = *cell;
}

template <class... Params, class... Args>
cudaError_t launch(cudaLaunchAttribute attribute, unsigned grid,
                   void (*kernel)(Params...), Args... args) {
  cudaLaunchConfig_t config = {grid, 1, 0, nullptr, &attribute, 1};
  return cudaLaunchKernelEx(&config, kernel, args...);
}

int main() {
  unsigned *out = deviceZeros<unsigned>(16), *cell = deviceZeros<unsigned>(1);
  unsigned produced = 0;
  int hasClusters;
  CHECK(cudaDeviceGetAttribute(&hasClusters, cudaDevAttrClusterLaunch, 0));

  auto inClusters = [&](unsigned size) {
    cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {size, 1, 1};
    return launch(cluster, 8, clusterSize, out, size, 2);
  };
  auto verify = [&](unsigned size) {
    if (hasClusters)
      CHECK(inClusters(size));
    else
      clusterSize<<<8, 1>>>(out, size, 2);
    EXPECT_EQ(toHost(out, 16), std::vector<unsigned>(16, size));

    cudaLaunchAttribute early = {
        cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = hasClusters;
    produce<<<1, 1>>>(cell, 3);
    CHECK(launch(early, 1, consume, out, cell, 2));
    EXPECT_EQ(valueAt(out + 1), produced += 3);
  };
  heat([&] { verify(2); });
  verify(4);
  verify(2);

  int code = inClusters(3); // It does not divide the grid.
  EXPECT(code != cudaSuccess);
  std::printf("codes %d %d\n", code, cudaGetLastError());

  cudaLaunchAttribute together = {cudaLaunchAttributeCooperative};
  together.val.cooperative = 1;
  CHECK(launch(together, 1, produce, cell, 3));
  EXPECT_EQ(launch(together, 1 << 20, produce, cell, 3),
            cudaErrorCooperativeLaunchTooLarge);
  EXPECT_EQ(cudaGetLastError(), cudaErrorCooperativeLaunchTooLarge);

  cudaLaunchAttribute begun = {cudaLaunchAttributeLaunchCompletionEvent};
  cudaEvent_t &event = begun.val.launchCompletionEvent.event;
  CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  CHECK(launch(begun, 1, produce, cell, 3));
  CHECK(cudaEventSynchronize(event));
  EXPECT_EQ(valueAt(cell), produced + 6);
  return pass();
}
