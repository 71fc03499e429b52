// NVIDIA's header libraries need no extra flag and draw no warning.
//
// RUN: %jitspec-cxx -Werror --cuda-device-only -fsyntax-only %s 2>&1 | count 0

#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>
#include <thrust/functional.h>

__global__ void total(int *Out) {
  int Rank = cooperative_groups::this_thread_block().thread_rank();
  *Out = cub::BlockReduce<int, 64>().Reduce(Rank, thrust::plus<int>());
}
