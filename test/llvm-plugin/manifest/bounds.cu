// A pointer has a bound unless its offsets depend on data.

// RUN: %device-ir %s | %manifest | grep '^kernel' | FileCheck %s

// CHECK: kernel a_strided {{.*}}"bounds":[{"step":{{[0-9]+}}},{"pointer":1,
KERNEL a_strided(int *Out, const int *In, int N) {
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += gridDim.x * blockDim.x)
    Out[I] = In[I];
}

// CHECK: kernel b_gather {{.*}}"bounds":[{"step":{{[0-9]+}}},{"pointer":2,"step":{{[0-9]+}}}]
KERNEL b_gather(int *Out, const int *In, const int *At) {
  Out[threadIdx.x] = In[At[threadIdx.x]];
}

// CHECK: kernel c_masked {{.*}}"bounds":[{"step":{{[0-9]+}}},{"pointer":1,
KERNEL c_masked(int *Bins, const int *In) { Bins[In[threadIdx.x] & 255] = 1; }

// CHECK: kernel d_walking {{.*}}"bounds":[{"step":{{[0-9]+}}}]
KERNEL d_walking(int *Out, int N, int Pitch) {
  for (int I = N; I > 0; --I, Out += Pitch)
    *Out = I;
}

// CHECK: kernel e_search
// CHECK-NOT: bounds
// CHECK: kernel f_sized {{.*}}"bounds":[{"step":{{.*}}"cells":[{"param":1,"size":4,
KERNEL e_search(int *Out) {
  while (*Out)
    *Out++ = 0;
}

KERNEL f_sized(int *Out, const int *Size) {
  for (int I = 0; I < *Size; ++I)
    Out[I] = I;
}
