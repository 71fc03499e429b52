// A kernel that stores to a struct parameter, as CUB's reductions do, writes none
// of it to the stack. Nor does one that hands it to a function, or reads a copy.

// RUN: %jitspec-cxx --offload-arch=sm_90 -O3 -S --offload-device-only %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=.local

struct Share {
  int Tiles, BigShares, BigItems, NormalItems, NormalBase, Items, Next;
};

// CHECK: .entry sum(
extern "C" __global__ void sum(Share Work, int *Data) {
  // In a short kernel, LLVM would remove the store.
  Work.Next = blockIdx.x;
#pragma unroll
  for (int I = 0; I < 200; ++I)
    atomicAdd(Data + I, Work.Items + Work.Next);
}

struct Table {
  int Entries[100];
};

__device__ __noinline__ int lookUp(const Table &T, int I) {
  return T.Entries[I];
}

// CHECK: .entry handsOn(
extern "C" __global__ void handsOn(Table T, int *Data) {
  *Data = lookUp(T, *Data);
}

static __device__ int lookUpInCopy(Table T, int I) { return T.Entries[I]; }

// CHECK: .entry copies(
extern "C" __global__ void copies(Table T, int *Data) {
  Table Copy = T;
  *Data = lookUpInCopy(T, Data[0]) + Copy.Entries[Data[1]];
}
