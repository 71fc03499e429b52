// The link adds the device runtime by itself.
//
// RUN: %jitspec-cxx --offload-arch=sm_80 -fgpu-rdc -O2 %s -o %t -Wl,--save-temps
// RUN: llvm-readelf --symbols %t.sm_80.cubin | FileCheck %s
// CHECK: FUNC {{.*}} {{[0-9]+}} {{.*}}LaunchDevice

__global__ void child() {}
__global__ void parent() { child<<<1, 1>>>(); }
int main() {}
