// A loop over a local array is unrolled in full, so that the array needs no stack.
// A short loop of loads is repeated, in the form that ptxas repeats further.

// RUN: %device-clang -fplugin=%plugin -fpass-plugin=%plugin \
// RUN:   -mllvm -jitspec-unroll-more %s -o - | FileCheck %s --implicit-check-not=.local
// RUN: %device-clang -fplugin=%plugin -fpass-plugin=%plugin %s -o - \
// RUN:   | FileCheck %s --check-prefix=STOCK
// RUN: %if nvcc %{ nvcc -ptx -D'KERNEL=extern "C" __global__ void' %s -o - \
// RUN:   | FileCheck %s --check-prefix=NVCC --implicit-check-not=.local %}
// NVCC: .entry array(

// STOCK-LABEL: .entry array(
// STOCK: st.local
// CHECK-LABEL: .entry array(
// CHECK-COUNT-8: st.global.b32
KERNEL array(float *Out, const float *In) {
  float Own[8];
  for (int I = 0; I < 8; ++I) {
    float X = In[I];
#pragma unroll
    for (int Round = 0; Round < 30; ++Round)
      X = 1 / (X + Round);
    Own[I] = X;
  }
  for (int I = 0; I < 8; ++I)
    Out[I] = Own[7 - I];
}

// Most of this loop is accesses to local arrays, which are no part of its size.
// CHECK-LABEL: .entry tile(
KERNEL tile(float *Out, const float *In, int Steps) {
  float Sums[8][8] = {};
  for (int Step = 0; Step < Steps; ++Step, In += 64) {
    float Right[8][4];
    for (int Column = 0; Column < 8; ++Column)
      for (int K = 0; K < 4; ++K)
        Right[Column][K] = In[Column * 4 + K];
    for (int Row = 0; Row < 8; ++Row) {
      const float *Left = In + 32 + Row * 4;
      float A = Left[0], B = Left[1], C = Left[2], D = Left[3];
      for (int Column = 0; Column < 8; ++Column) {
        Sums[Row][Column] += A * Right[Column][0];
        Sums[Row][Column] += B * Right[Column][1];
        Sums[Row][Column] += C * Right[Column][2];
        Sums[Row][Column] += D * Right[Column][3];
      }
    }
  }
  for (int Row = 0; Row < 8; ++Row)
    for (int Column = 0; Column < 8; ++Column)
      Out[Row * 8 + Column] = Sums[Row][Column];
}

// CHECK-LABEL: .entry strided(
// CHECK: [[LOOP:\$L__BB[0-9_]+]]: {{.*}}Inner Loop Header
// CHECK-NOT: nounroll
// CHECK-COUNT-4: ld.global.b32
// CHECK: setp.ne.b32 [[MORE:%p[0-9]+]]
// CHECK-NEXT: @[[MORE]] bra [[LOOP]]
KERNEL strided(int *Sums, int First, int Blocks) {
  int Sum = 0;
  for (int I = First; I < Blocks; I += 1024) {
    int Own = Sums[I];
    Sums[I] = Sum;
    Sum += Own;
  }
  *Sums = Sum;
}

// CHECK-LABEL: .entry counted(
// CHECK-COUNT-32: ld.global.b32
// CHECK-NOT: ld.global
KERNEL counted(int *Out, const int *In) {
  int Sum = 0;
  for (int I = 0; I < 4096; ++I)
    Sum += In[I];
  *Out = Sum;
}

// Counting its trips would take a division.
// CHECK-LABEL: .entry unknownStep(
// CHECK: ld.global.b32
// CHECK-NOT: ld.global
KERNEL unknownStep(int *Out, const int *In, int Count, int Step) {
  int Sum = 0;
  for (int I = 0; I < Count; I += Step)
    Sum += In[I];
  *Out = Sum;
}

// CHECK-LABEL: .entry forbidden(
// CHECK: nounroll
// CHECK: ld.global.b32
// CHECK-NOT: ld.global
KERNEL forbidden(int *Out, const int *In, int Count) {
  int Sum = 0;
#pragma unroll 1
  for (int I = 0; I < Count; ++I)
    Sum += In[I];
  *Out = Sum;
}
