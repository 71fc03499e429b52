// Clusters, fixed block sizes, register caps and parameters that are read in
// place work as with nvcc: as SASS, as a stand-in and as a variant.
//
// REQUIRES: gpu, gpu-clusters
// RUN: %check kernel-attributes --variant-of passRanks describe capped lookUp

#include "check.h"
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

// Each block reads the shared memory of the next in its cluster.
template <int Size>
__global__ void __cluster_dims__(Size) passRanks(int *out, int scale);

template <int Size> __global__ void passRanks(int *out, int scale) {
  __shared__ int mine[32];
  cg::cluster_group cluster = cg::this_cluster();
  mine[threadIdx.x] = (blockIdx.x * 32 + threadIdx.x) * scale;
  cluster.sync();
  int next = (cluster.block_rank() + 1) % cluster.num_blocks();
  out[blockIdx.x * 32 + threadIdx.x] =
      cluster.map_shared_rank(mine, next)[threadIdx.x];
  cluster.sync();
}

template <int Size> void checkCluster() {
  constexpr int Threads = 8 * 32;
  int *out = deviceZeros<int>(Threads);
  heat([&] { passRanks<Size><<<8, 32>>>(out, 3); });
  EXPECT_EQ(toHost(out, Threads), tabulate<int>(Threads, [](int i) {
              constexpr int Cluster = Size * 32;
              return (i / Cluster * Cluster + (i + 32) % Cluster) * 3;
            }));

  // The grid must be whole clusters.
  passRanks<Size><<<Size + 1, 32>>>(out, 3);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidClusterSize);
}

__global__ void __block_size__((32, 2, 1), (2, 1, 1))
    describe(unsigned *out, unsigned scale) {
  if (blockIdx.x != gridDim.x - 1 || threadIdx.x != 31 || threadIdx.y != 1)
    return;
  out[0] = gridDim.x * scale;
  out[1] = blockDim.x * scale;
  out[2] = blockDim.y * scale;
  out[3] = __clusterSizeInBlocks() * scale;
}

void checkBlockSize() {
  unsigned *out = deviceZeros<unsigned>(4);
  heat([&] { describe<<<3>>>(out, 10); });
  EXPECT_EQ(toHost(out, 4), std::vector<unsigned>{60, 320, 20, 20});
}

// It holds more values at once than the cap allows.
__global__ void __maxnreg__(24) capped(volatile int *cells, int offset) {
  int held[48];
#pragma unroll
  for (int i = 0; i < 48; ++i)
    held[i] = cells[i];
#pragma unroll
  for (int i = 0; i < 48; ++i)
    cells[48 + i] = held[47 - i] + offset;
}

void checkRegisters() {
  int *cells = toDevice(tabulate<int>(96, [](int i) { return i; }));
  heat([&] { capped<<<1, 1>>>(cells, 5); });
  EXPECT_EQ(toHost(cells + 48, 48),
            tabulate<int>(48, [](int i) { return 52 - i; }));
  cudaFuncAttributes attributes;
  CHECK(cudaFuncGetAttributes(&attributes, capped));
  EXPECT(attributes.numRegs <= 24);
}

struct Table {
  int entries[64];
};

__device__ __noinline__ int entryOf(const Table &table, int i) {
  return __isGridConstant(&table) ? table.entries[i] : -1;
}

__global__ void lookUp(const __grid_constant__ Table table, int *out,
                       int scale) {
  out[threadIdx.x] = entryOf(table, threadIdx.x) * scale;
}

void checkGridConstant() {
  Table table;
  for (int i = 0; i < 64; ++i)
    table.entries[i] = i + 1;
  int *out = deviceZeros<int>(64);
  heat([&] { lookUp<<<1, 64>>>(table, out, 2); });
  EXPECT_EQ(toHost(out, 64),
            tabulate<int>(64, [](int i) { return 2 * i + 2; }));
}

int main() {
  checkCluster<2>();
  checkCluster<4>();
  checkRegisters();
  checkGridConstant();
  checkBlockSize();
  return pass();
}
