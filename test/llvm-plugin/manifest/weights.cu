// A field's weight says what folding it would save, at any optimization level.

// RUN: %device-ir %s | %manifest | FileCheck %s
// RUN: %device-ir -O0 -g %s | %manifest | FileCheck %s

extern "C" __device__ float __nv_powf(float X, float Y) { return X * Y; }
__device__ int quotient(int A, int B) { return A / B; }

// CHECK-LABEL: kernel a_roles {"block":20,{{.*}}"grid":20,{{.*}}"loops":true
// CHECK-NEXT: {"kind":"pointer","size":8}
// CHECK-NEXT: {"kind":"integer","param":1,"roles":["loop bound"],"size":4,"weight":100}
// CHECK-NEXT: {"kind":"integer","param":2,"roles":["divisor"],"size":4,"weight":160}
// CHECK-NEXT: {"kind":"integer","param":3,"roles":["stride"],"size":4,"weight":20}
// CHECK-NEXT: {"kind":"bool","param":4,"roles":["branch"],"size":1,"weight":20}
// CHECK-NEXT: {"kind":"float","param":5,"roles":["arithmetic"],"size":4,"weight":4}
// CHECK-NEXT: {"kind":"integer","param":6,"size":8}
KERNEL a_roles(int *Out, int Bound, int Divisor, int Stride, bool Flag,
               float Base, long Stored, int Unused) {
  for (int I = blockIdx.x + threadIdx.x; I < Bound; ++I)
    Out[I * Stride] = quotient(Out[I], Divisor);
  if (Flag)
    Out[1] = __nv_powf(Base, Out[2]);
  *reinterpret_cast<long *>(Out) = Stored;
}

// A comparison with data stays, whatever is known.
// CHECK-NEXT: kernel b_threshold
// CHECK: {"kind":"float","param":1,"size":4}
KERNEL b_threshold(float *Out, float Limit) {
  if (Out[0] > Limit)
    Out[1] = 0;
}

// CHECK-NEXT: kernel c_pointers
// CHECK-NEXT: {"kind":"pointer","roles":["branch"],"size":8,"weight":20}
// CHECK-NEXT: {"kind":"pointer","param":1,"size":8}
// CHECK-NEXT: {"kind":"pointer","param":2,"size":8}
// CHECK-NEXT: {"kind":"pointer","param":3,"size":8}
// CHECK-NEXT: {"kind":"integer","param":4,"size":8}
KERNEL c_pointers(int *Optional, int *Begin, int *End, unsigned long Address,
                  unsigned long Texture) {
  if (Optional)
    *Optional = *reinterpret_cast<int *>(Address + 4);
  for (; Begin != End; ++Begin)
    if (Texture)
      asm("txq.width.b32 %0, [%1];" : "=r"(*Begin) : "l"(Texture));
}
