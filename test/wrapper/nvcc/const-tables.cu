// Only what is __constant__ must fit into the 64 KB of constant memory.
//
// RUN: %jitspec-cxx -O2 -c %s -o %t.o --cuda-include-ptx=all
// RUN: jitspec extract %t.o --kind ptx -o - | FileCheck %s \
// RUN:   --implicit-check-not=OnHost
// RUN: %jitspec-cxx -O2 -fgpu-rdc -fPIC -shared %s -o %t.so

extern const int OnHost[];
const int OnHost[20000] = {1};

// CHECK-DAG: .global {{.*}}OnDevice[80000]
__device__ const int OnDevice[20000] = {1};

// CHECK-DAG: .const {{.*}}Asked[16]
__constant__ const int Asked[4] = {1, 2, 3, 4};

// Clang also lets a kernel read the host's.
// CHECK-DAG: .const {{.*}}Borrowed[8]
extern const int Borrowed[] = {5, 7};

__global__ void read(int *Out) {
  *Out = OnDevice[*Out] + Asked[*Out] + Borrowed[*Out];
}
