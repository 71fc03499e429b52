// The attributes reach the PTX, and the code that is compiled from the bitcode.
//
// RUN: jitspec-cuda -arch=sm_90 -Werror -ptx %s -o %t.ptx
// RUN: FileCheck %s --input-file=%t.ptx --check-prefixes=CHECK,ALL
// RUN: %jitspec-cxx --offload-arch=sm_90 -O2 -fgpu-rdc -fPIC -shared %s -o %t.so
// RUN: for kernel in declared fixed capped; do \
// RUN:   jitspec compile %t.so --kernel $kernel --arch sm_100 --arg 1=3 \
// RUN:     --emit ptx -o -; done | FileCheck %s
//
// nvcc is the reference.
// RUN: %if nvcc %{ nvcc -arch=sm_90 -ptx %s -o %t.ptx %}
// RUN: FileCheck %s --input-file=%t.ptx --check-prefixes=CHECK,ALL

#define KERNEL(Name)                                                           \
  Name(int *Out, int Value) { *Out = Value; }

// CHECK-LABEL: .entry {{.*}}declared
// CHECK:       .explicitcluster
// CHECK-NEXT:  .reqnctapercluster 2, 4, 1
__global__ void __cluster_dims__(2, 4) declared(int *, int);
__global__ void KERNEL(declared);

// CHECK-LABEL: .entry {{.*}}fixed
// CHECK-DAG:   .blocksareclusters
// CHECK-DAG:   .reqntid 64, 2, 1
// CHECK-DAG:   .reqnctapercluster 2, 1, 1
__global__ void __block_size__((64, 2, 1), (2, 1, 1)) KERNEL(fixed);
void launch() { fixed<<<4>>>(nullptr, 0); }

// CHECK-LABEL: .entry {{.*}}capped
// CHECK:       .maxnreg 40
__global__ void __maxnreg__(32) capped(int *, int);
__global__ void __maxnreg__(40) KERNEL(capped);

// ALL-LABEL: .entry {{.*}}sizedAtLaunch
// ALL:       .explicitcluster
// ALL-NOT:   .reqnctapercluster
__global__ void __cluster_dims__() KERNEL(sizedAtLaunch);

// ALL-LABEL: .entry {{.*}}alone
// ALL:       .reqnctapercluster 1, 1, 1
__global__ void __block_size__((32, 1, 1)) KERNEL(alone);

// ALL-LABEL: .entry {{.*}}afterwards
// ALL:       .reqnctapercluster 8, 1, 1
__global__ void KERNEL(afterwards);
__global__ void __cluster_dims__(8) afterwards(int *, int);

template <unsigned long N>
__global__ void __cluster_dims__(N, 1, 1) __maxnreg__(8 * N) KERNEL(generic);

// ALL-LABEL: .entry {{.*}}genericILm4E
// ALL-DAG:   .maxnreg 32
// ALL-DAG:   .reqnctapercluster 4, 1, 1
template <> __global__ void KERNEL(generic<4>);

// ALL-LABEL: .entry {{.*}}genericILm16E
// ALL-DAG:   .maxnreg 128
// ALL-DAG:   .reqnctapercluster 16, 1, 1
template __global__ void generic<16>(int *, int);

// ALL-LABEL: .entry {{.*}}spelledOut
// ALL:       .reqnctapercluster 2, 1, 1
__global__ void __attribute__((cluster_dims(2, 1, 1))) KERNEL(spelledOut);
