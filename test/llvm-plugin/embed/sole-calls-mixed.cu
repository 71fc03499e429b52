// A function keeps its own way with denormals, so a kernel that differs calls it.

// RUN: %device-ir %s | sed '/^define.*@k(/s/ #[0-9]*/& "denormal-fp-math-f32"="preserve-sign"/' \
// RUN:   | %opt -S '-passes=jitspec-local-callees,default<O3>' | FileCheck %s

#define TEN(X) X X X X X X X X X X

__attribute__((device)) float large(volatile float *At) {
  float Sum = 0;
  TEN(TEN(TEN(Sum = Sum * Sum + *At;)))
  return Sum;
}

// CHECK: call {{.*}}@_Z5large
KERNEL k(float *Out) { *Out = large(Out); }
