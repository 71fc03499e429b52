// Clang's overloading by __host__ and __device__ still works.
//
// RUN: %jitspec-cxx -O2 -Wall -Werror --cuda-include-ptx=all %s -o %t
// RUN: %t
// RUN: jitspec extract %t --kind ptx -o - | FileCheck %s
// CHECK: st.global.b32 {{.*}}, 6000;

__device__ int declaredFirst();
int declaredFirst();
int declaredFirst() { return 1; }
__device__ int declaredFirst() { return 1000; }

__device__ int definedLast();
int definedLast() { return 1; }
__device__ int definedLast() { return 1000; }

// The device's is never defined.
struct Host {
  friend __device__ int befriended(Host);
};
int befriended(Host) { return rand() >= 0; }

int definedElsewhere();
__device__ int definedElsewhere() { return 1000; }
int definedElsewhere() { return 1; }

#ifndef __CUDA_ARCH__
int hostHidden() { return 1; }
#endif
__device__ int hostHidden() { return 1000; }

#ifdef __CUDA_ARCH__
__device__ int deviceHidden() { return 1000; }
#endif
int deviceHidden() { return 1; }

struct Both {
  int member();
  __device__ int member();
};
int Both::member() { return 1; }
__device__ int Both::member() { return 1000; }

__host__ __device__ int sum() {
  return declaredFirst() + definedLast() + definedElsewhere() + hostHidden() +
         deviceHidden() + Both().member();
}

__global__ void use(int *Out) { *Out = sum(); }
int main() { return sum() + befriended(Host()) != 7; }
