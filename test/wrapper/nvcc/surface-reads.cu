// A read of a surface is not merged with one before a write.
//
// RUN: %jitspec-cxx -O2 --cuda-device-only -S %s -o - | FileCheck %s

// CHECK: suld
// CHECK: sust
// CHECK: suld
__global__ void increment(cudaSurfaceObject_t Surface, float *Out) {
  surf2Dwrite(surf2Dread<float>(Surface, 4, 1) + 1, Surface, 4, 1);
  *Out = surf2Dread<float>(Surface, 4, 1);
}
