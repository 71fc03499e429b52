// Such a parameter is read where it is, with no copy on the stack.
//
// RUN: %jitspec-cxx --offload-arch=sm_90 -O2 -c %s -o %t.o \
// RUN:   --cuda-include-ptx=all
// RUN: jitspec extract %t.o --kind ptx -o - | FileCheck %s \
// RUN:   --implicit-check-not=.local
// RUN: for kernel in marked asCutlass unmarked; do \
// RUN:   jitspec compile %t.o --kernel $kernel --arch sm_90 --emit ptx -o -; \
// RUN: done | FileCheck %s --implicit-check-not=.local

#include <cuda.h>

struct Table {
  int Entries[64];
};
struct Base {
  CUtensorMap Maps[2];
};
struct Parameters : Base {
  int Index;
};

__device__ inline void prefetch(const void *Map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(Map) : "memory");
}

// CHECK-LABEL: .entry {{.*}}marked
// CHECK:       cvta.param
// CHECK:       isspacep.param
__global__ void marked(const __grid_constant__ Table T, int *Out) {
  *Out = __isGridConstant(&T);
}

// CHECK-LABEL: .entry {{.*}}asCutlass
// CHECK:       cvta.param
__global__ void asCutlass(CUTLASS_GRID_CONSTANT const Table T) { prefetch(&T); }

// A tensor map is of no use anywhere else.
// CHECK-LABEL: .entry {{.*}}unmarked
// CHECK:       cvta.param
template <class T> __global__ void unmarked(const T P) {
  prefetch(&P.Maps[P.Index]);
}
template __global__ void unmarked(Parameters);
