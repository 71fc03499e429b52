// The manifest says whether a kernel reaches a division that `zeros` can skip.

// RUN: %device-ir %s | %manifest | FileCheck %s

__device__ __attribute__((noinline)) double ratio(double A, double B) {
  return A / B;
}

// CHECK: kernel a_calls {{.*}}"divides":true
KERNEL a_calls(double *Data) { Data[0] = ratio(Data[1], Data[2]); }

// CHECK: kernel b_root {{.*}}"divides":true
KERNEL b_root(double *Data) { Data[0] = __builtin_sqrt(Data[1]); }

// CHECK-NOT: "divides"
KERNEL c_neither(double *Data, int *Counts) {
  Data[0] = 1 / Data[1] + Counts[0] / Counts[1];
}
