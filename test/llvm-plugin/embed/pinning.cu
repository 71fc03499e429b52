// Every variable that can change survives -O3 whole, under its manifest name.

// RUN: %device-clang -fplugin=%plugin -fpass-plugin=%plugin \
// RUN:   -mllvm -jitspec-capture=%t.bc %s -o - | FileCheck %s --check-prefix=PTX
// RUN: %manifest %t.bc | FileCheck %s

struct Pair {
  int A, B;
};
static __device__ Pair Split;
static __device__ int Behind;
static __device__ int *const Pointers[] = {&Behind, nullptr};
static __device__ int NeverWritten[2] = {41, 42};
static __device__ const int Shown = 1;
__constant__ short Folded[3] = {1, 2};
__constant__ int Leaked;

inline __device__ int next() {
  static int Count;
  return ++Count;
}
__device__ int second(const int *Values) { return Values[1]; }

// CHECK:      variable {"constant":true,"foldable":true,"initial":"010002","name":"Folded","size":6}
// CHECK-NEXT: variable {"constant":true,"name":"Leaked","size":4}
// CHECK-NEXT: variable {"constant":true,"name":"_ZL5Shown","size":4}
// CHECK-NEXT: variable {"name":"_ZL5Split","size":8}
// CHECK-NEXT: variable {"name":"_ZL6Behind","size":4}
// CHECK-NEXT: variable {{.*}}"name":"_ZL8Pointers"
// CHECK-NEXT: variable {"name":"_ZZ4nextvE5Count","size":4}

// PTX-DAG: .visible .global .align 4 .b8 _ZL5Split[8];
// PTX-DAG: .visible .global .align 4 .u32 _ZL6Behind;
// PTX-DAG: .visible .global .align 4 .u32 _ZZ4nextvE5Count;
// PTX-DAG: st.global.b32 [%rd{{[0-9]+}}], 42;

// CHECK-NEXT: kernel a {{.*}}"variables":["_ZL8Pointers","Folded","_ZL5Split","_ZZ4nextvE5Count"]
KERNEL a(int *Out) {
  *Out = second(NeverWritten);
  Split.B += next() + *Pointers[threadIdx.x] + Folded[1];
}

// CHECK: kernel b {{.*}}"variables":["_ZL5Shown","Leaked"]
KERNEL b(const int **Out) {
  Out[0] = &Shown;
  Out[1] = &Leaked;
}

// A copy of an immutable variable serves a kernel that only reads it.
// CHECK: kernel c
// CHECK-NOT: variables
__device__ const int &pass(const int &Value) { return Value; }
KERNEL c(int *Out) { *Out = pass(Shown); }
