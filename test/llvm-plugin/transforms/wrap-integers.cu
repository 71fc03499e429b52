// A fact about a multiplier says nothing of the sign of a product.

// RUN: %device-ir %s | %opt -S -jitspec-kernel=k \
// RUN:   -jitspec-facts='{"fields":[{"param":1,"size":4,"mask":4294967295,"bits":1103515245}]}' \
// RUN:   '-passes=default<O1>,jitspec-wrap-integers,jitspec-apply-facts,default<O3>' \
// RUN:   | FileCheck %s --check-prefix=HASH
// RUN: %device-ir %s | %opt -S -passes=jitspec-flatten,jitspec-wrap-integers | FileCheck %s

// HASH: mul i32 {{.*}}, 1103515245
// HASH: srem i32
KERNEL k(int *Out, int Multiplier) {
  *Out = static_cast<int>(threadIdx.x) * Multiplier % 1000;
}

// These do not wrap in the SASS either.
// CHECK-LABEL: @widened(
// CHECK: mul i64
// CHECK: sub i32
// CHECK: add nsw i32 {{.*}}, 1
KERNEL widened(long *Out, int A, int B) { Out[A - B + 1] = A * B; }
