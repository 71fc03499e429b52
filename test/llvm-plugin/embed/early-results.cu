// A sine is finished where its coefficients are loaded, in the SASS and in
// variants. Else this kernel takes over 100 registers.

// RUN: %jitspec-cxx --offload-arch=sm_90 -O3 -S --offload-device-only %s -o %t.ptx
// RUN: ptxas -arch=sm_90 -v -e series %t.ptx -o /dev/null 2>&1 | FileCheck %s
// RUN: %jitspec-cxx --offload-arch=sm_90 -O3 -c %s -o %t.o
// RUN: jitspec compile %t.o --kernel=series --arch=sm_90 --block=32,1,1 \
// RUN:   --recipe=early --emit=ptx -o %t.ptx
// RUN: ptxas -arch=sm_90 -v %t.ptx -o /dev/null 2>&1 | FileCheck %s
// CHECK: Used {{[2-4][0-9]}} registers

extern "C" __global__ void series(const double *Weights, double *Data) {
  double X = Data[threadIdx.x], Sum = 0;
#pragma unroll
  for (int K = 1; K <= 8; ++K)
    Sum += Weights[K] * sin(K * X);
  Data[threadIdx.x] = Sum;
}
