// RUN: %jitspec-cxx --offload-arch=sm_90 -O2 --cuda-device-only -S %s -o - | \
// RUN:   FileCheck %s

#include <cooperative_groups.h>

// CHECK: barrier.cluster.arrive
// CHECK: mapa
__global__ void readNeighbour(int *Out) {
  __shared__ int Mine;
  auto Cluster = cooperative_groups::this_cluster();
  Mine = Cluster.block_rank();
  Cluster.sync();
  *Out = *Cluster.map_shared_rank(&Mine, 1);
}
