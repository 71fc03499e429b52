// KERNELS small kernels in one module, of which it launches as many as its
// argument says. It runs on the test double.

#include "Probe.cuh"
#include <utility>

template <int Id> __global__ void fill(int *Data, int Count) {
  for (int I = threadIdx.x; I < Count; I += blockDim.x)
    Data[I] = Data[I] * Id + I;
}

template <int... Ids> void *pick(int Id, std::integer_sequence<int, Ids...>) {
  static void *const Kernels[] = {(void *)fill<Ids>...};
  return Kernels[Id];
}

int main(int, char **Argv) {
  int *Data, Count = 100;
  check(cudaMalloc(&Data, Count * sizeof(int)));
  void *Args[] = {&Data, &Count};
  for (int Id = 0; Id < std::atoi(Argv[1]); ++Id)
    check(cudaLaunchKernel(pick(Id, std::make_integer_sequence<int, KERNELS>()),
                           1, 32, Args, 0, nullptr));
  check(cudaDeviceSynchronize());
}
