// atomicCAS has no fence, as with nvcc, in the SASS and in variants. An ordered
// swap keeps its own, and no load is taken out of a lock.

// RUN: %jitspec-cxx --offload-arch=sm_90 -O3 -S --offload-device-only %s -o - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,KEPT,ORDERED
// RUN: %jitspec-cxx --offload-arch=sm_90 -O3 -c %s -o %t.o
// RUN: jitspec compile %t.o --kernel=swaps --arch=sm_90 --block=32,1,1 \
// RUN:   --recipe=early --emit=ptx -o - | FileCheck %s --check-prefixes=CHECK,KEPT
// RUN: %if nvcc %{ nvcc -arch=sm_90 -ptx %s -o - | FileCheck %s %}

// CHECK-LABEL: .entry swaps(
// CHECK-NOT: {{fence|membar|\.sys|acquire}}
// CHECK: ld.global
// CHECK-NOT: {{fence|membar|\.sys|acquire}}
// CHECK: atom{{(.relaxed.gpu)?}}.global.cas.b32
// CHECK-NOT: {{fence|membar|\.sys|acquire}}
// KEPT: ld.global.b32 [[Reloaded:%r[0-9]+]],
// CHECK-NOT: {{fence|membar|\.sys|acquire}}
// KEPT: cas.b32 {{.*}}+4], {{%r[0-9]+}}, [[Reloaded]];
// CHECK-NOT: {{fence|membar|\.sys|acquire}}
// CHECK: ret;
extern "C" __global__ void swaps(int *__restrict__ Lock, unsigned *Data,
                                 unsigned long long *Long,
                                 unsigned short *Short) {
  unsigned Before = *Data;
  while (atomicCAS(Lock, 0, 1))
    ;
  atomicCAS(Data + 1, Before, *Data);
  atomicCAS(Long, 1, 2);
  atomicCAS(Short, 1, 2);
}

#ifdef __clang__
// ORDERED-LABEL: .entry ordered(
// ORDERED: fence.sc.sys
extern "C" __global__ void ordered(int *Lock) {
  __sync_val_compare_and_swap(Lock, 0, 1);
}
#endif
