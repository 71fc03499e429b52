// Fields are found through copies, calls and lambdas, and padding is not.

// RUN: %device-ir %s | %manifest | FileCheck %s

struct Shape {
  char Tag;
  int Sizes[3];
  double Unused;
  int *Data;
};

__device__ int at(Shape S, int I) { return I / S.Sizes[I]; }

// CHECK-LABEL: kernel a_indexed {{.*}}"params":[32]
// CHECK-NEXT: {"kind":"integer","offset":4,"roles":["divisor"],"size":4,
// CHECK-NEXT: {"kind":"integer","offset":8,"roles":["divisor"],"size":4,
// CHECK-NEXT: {"kind":"integer","offset":12,"roles":["divisor"],"size":4,
// CHECK-NEXT: {"kind":"pointer","offset":24,"size":8}
KERNEL a_indexed(Shape S) { *S.Data = at(S, threadIdx.x); }

struct Padded {
  int Count;
  char Tag;
};

// CHECK-NEXT: kernel b_wide_load
// CHECK-NEXT: {"kind":"integer","size":4}
// CHECK-NEXT: {"kind":"integer","offset":4,"size":1}
// CHECK-NEXT: {"kind":"pointer","param":1,"size":8}
KERNEL b_wide_load(Padded P, long *Out) {
  *Out = *reinterpret_cast<long *>(&P);
}

// CHECK-NEXT: kernel c_changed
// CHECK-NEXT: {"kind":"integer","roles":["loop bound"],"size":4,"weight":100}
KERNEL c_changed(Padded P, int *Out) {
  auto Step = [&] { return P.Count--; };
  while (Step())
    ++*Out;
}
