// Addresses in shared memory may stand in the initializer of a local, and in the
// arms of a switch, although ptxas takes none in a table.

// RUN: %jitspec-cxx --offload-arch=sm_90 -O0 -c %s -o %t.o
// RUN: %jitspec-cxx --offload-arch=sm_90 -O3 -fgpu-rdc -shared -fPIC %s -o %t.so
// RUN: %jitspec-cxx --offload-arch=sm_90 -O3 -c %s -o %t.o
// RUN: %if nvcc %{ nvcc -arch=sm_90 -c %s -o %t.nvcc.o %}
// DEFINE: %{compile} = jitspec compile %t.o --arch=sm_90 --block=32,1,1 --grid=1024,1,1
// RUN: for kernel in initializers chooses; do for recipe in early late; do \
// RUN:   %{compile} --kernel=$kernel --recipe=$recipe -o %t.cubin || exit 1; \
// RUN: done; done

// A merged block that gets its own arrays chooses among those.
// RUN: %{compile} --kernel=chooses --recipe=late+merge2+jam1 --emit=ll -o - | FileCheck %s
// CHECK-NOT: constant {{.*}}@Front
// CHECK: @__jitspec_shared = {{.*}}addrspace(3)
// CHECK-NOT: constant {{.*}}@Front
// CHECK: store ptr {{.*}}@__jitspec_shared

#include <initializer_list>

__shared__ int Front[64], Back[64];

struct View {
  int *Data;
  int Size;
};

extern "C" __global__ void initializers(int *Data, int N) {
  __shared__ int Own[64];
  int *Buffers[] = {Front, Back + 2, Own};
  const View Views[] = {{Front, 3}, {Back, 4}};
  for (int *Each : {Front, Back, Own})
    Each[threadIdx.x] = Data[threadIdx.x];
  __syncthreads();
  Data[threadIdx.x] = *Buffers[N] + *Views[N].Data;
}

extern "C" __global__ void chooses(int *Data, int N) {
  int *Chosen = Front + 7;
  switch (threadIdx.x % 8) {
  case 0:
    Chosen = Front;
    break;
  case 1:
    Chosen = Back;
    break;
  case 2:
    Chosen = Front + 3;
    break;
  case 3:
    Chosen = Back + 5;
    break;
  case 4:
    Chosen = Back + 1;
    break;
  }
  Front[threadIdx.x] = Back[threadIdx.x] = blockIdx.x;
  __syncthreads();
  int Sum = 0;
  for (int I = 0; I < N; ++I)
    Sum += Chosen[I];
  Data[blockIdx.x * 32 + threadIdx.x] = Sum;
}
