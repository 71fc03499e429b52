// RUN: jitspec-cuda -arch=sm_90 -ptx %s -o %t.ptx
// RUN: FileCheck %s < %t.ptx

// The product wraps at 32 bits before it is widened.
// CHECK-LABEL: .entry {{.*}}hash
// CHECK-NOT:   mul.wide
// CHECK:       mul.lo.s32
__global__ void hash(long *Out, int A, int B) { *Out = __mul24(A, B); }

// powf corrects the error of the product that follows its reciprocal.
// CHECK-LABEL: .entry {{.*}}power
// CHECK:       rcp.approx.ftz.f32 [[INVERSE:%r[0-9]+]],
// CHECK:       mul.rn.f32 [[PRODUCT:%r[0-9]+]], {{.*}}[[INVERSE]]
// CHECK:       sub.rn.f32 {{.*}}, [[PRODUCT]];
__global__ void power(float *Out, float X, float Y) { *Out = powf(X, Y); }

// CHECK-LABEL: .entry {{.*}}ticks
// CHECK:       %clock64
__global__ void ticks(long *Out) { *Out = clock(); }
