// A function that is too large for LLVM is still inlined into its only caller.

// RUN: %device-ir %s | %opt -S '-passes=jitspec-local-callees,default<O3>' \
// RUN:   | FileCheck %s --implicit-check-not='call {{.*}}@_Z'

template <int Salt>
__attribute__((device)) unsigned large(volatile unsigned *At) {
  unsigned Sum = Salt;
#pragma unroll
  for (int I = 0; I < 1500; ++I)
    Sum = Sum * Sum + At[I];
  return Sum;
}

// CHECK-COUNT-2: call {{.*}}@_Z5largeILi2E
KERNEL k(unsigned *Out) {
  Out[0] = large<1>(Out) + large<2>(Out + 1) + large<2>(Out + 2);
}
