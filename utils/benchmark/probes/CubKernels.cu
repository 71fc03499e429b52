// A file of 500 CUB block-level kernels, of which one is used.

#include "Probe.cuh"
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <utility>

// Two algorithms, 25 block sizes, and 1 to 10 items a thread.
template <int Id> __global__ void blockKernel(int *Data) {
  constexpr int Threads = 32 * (1 + Id / 2 % 25), Items = 1 + Id / 50;
  int Mine[Items];
  for (int I = 0; I < Items; ++I)
    Mine[I] = Data[threadIdx.x * Items + I] + 1;
  if constexpr (Id % 2 == 0) {
    using Reduce = cub::BlockReduce<int, Threads>;
    __shared__ typename Reduce::TempStorage Storage;
    Mine[0] = Reduce(Storage).Sum(Mine);
  } else {
    using Scan = cub::BlockScan<int, Threads>;
    __shared__ typename Scan::TempStorage Storage;
    Scan(Storage).InclusiveSum(Mine, Mine);
  }
  for (int I = 0; I < Items; ++I)
    Data[threadIdx.x * Items + I] = Mine[I];
}

template <int... Ids> void *pick(int Id, std::integer_sequence<int, Ids...>) {
  void *Kernels[] = {(void *)blockKernel<Ids>...};
  return Kernels[Id];
}

int main() {
  // The sum of four items in each of 128 threads.
  void *Kernel = pick(156, std::make_integer_sequence<int, 500>());
  return timeFirstResult(Kernel, 128, 512);
}
