// Products are fused when the program is built, across small functions, and
// nothing is left that a later step could fuse or reorder.

// RUN: %device-ir %s | %opt -S -passes=jitspec-round-once \
// RUN:   | FileCheck %s --implicit-check-not=contract
// RUN: %device-ir -ffast-math %s | %opt -S -passes=jitspec-round-once \
// RUN:   | FileCheck %s --implicit-check-not=' fast ' --implicit-check-not=nofpclass
// RUN: %device-ir -ffp-contract=off %s | %opt -S -passes=jitspec-round-once \
// RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not=fma

struct Pair {
  float X, Y;
};
static __device__ Pair operator*(Pair A, float S) { return {A.X * S, A.Y * S}; }
static __device__ Pair operator-(Pair A, Pair B) {
  return {A.X - B.X, A.Y - B.Y};
}

// CHECK-LABEL: @vectors(
// CHECK-COUNT-2: call float @llvm.fma.f32
KERNEL vectors(Pair *P, float S) { P[0] = P[1] - P[2] * S; }

// The product that does not change is left to be computed once.
// CHECK-LABEL: @loop(
// CHECK: [[AB:%[0-9]+]] = fmul float %1, %2
// CHECK: @llvm.fma.f32({{.*}}, float [[AB]])
KERNEL loop(float *P, float A, float B) {
  for (int I = 0; I < 99; ++I)
    P[I] = A * B + P[I] * B;
}

// CHECK-LABEL: @pragma(
// CHECK: fmul
// CHECK: fadd
KERNEL pragma(float *P) {
#pragma clang fp contract(off)
  P[0] = P[1] * P[2] + P[3];
}

// CHECK-LABEL: @halves(
// CHECK: asm "fma.rn.f16 $0,$1,$2,$3;"
// CHECK: asm "mul.rn.ftz.f32 $0, $1, $1;"
// OFF: mul.rn.f16
// OFF: add.rn.f16
KERNEL halves(unsigned short *P, float *Q) {
  unsigned short Product;
  asm("{mul.f16 %0,%1,%2;\n}" : "=h"(Product) : "h"(P[1]), "h"(P[2]));
  asm("{add.f16 %0,%1,%2;\n}" : "=h"(P[0]) : "h"(Product), "h"(P[3]));
  asm("mul.ftz.f32 %0, %1, %1;" : "=f"(Q[0]) : "f"(Q[1]));
}
