// Operands for which LLVM has no result give the GPU's, and delete nothing.

// RUN: %device-ir %s | %opt -S -jitspec-kernel=k \
// RUN:   -jitspec-facts='{"block":{"x":32},"fields":[ \
// RUN:     {"param":1,"size":4,"mask":4294967295,"bits":2139095040}, \
// RUN:     {"param":2,"size":4,"mask":4294967295}]}' \
// RUN:   '-passes=jitspec-edge-cases,jitspec-apply-facts,default<O3>' | FileCheck %s

KERNEL k(volatile int *Out, float Infinity, int Zero) {
  // CHECK: store volatile i32 2147483647,
  *Out = static_cast<int>(Infinity);
  // CHECK-NEXT: store volatile i32 0,
  *Out = static_cast<unsigned>(-Infinity);
  // CHECK-NEXT: store volatile i32 -1,
  *Out = (1U << blockDim.x) - 1;
  // CHECK-NEXT: store volatile i32 -1,
  *Out = -8 >> blockDim.x;
  // CHECK-NEXT: store volatile i32 32,
  *Out = __builtin_clz(Zero);
  // CHECK-NEXT: store volatile i32 {{[0-9]+}},
  *Out = 7 / Zero;
  // CHECK-NEXT: ret void
}
