// Three blocks of 100 threads become five of 64, and the last 20 threads leave.

// RUN: %device-ir %s > %t.ll
// DEFINE: %{regroup} = %opt -S %t.ll -jitspec-recipe=warps2 \
// DEFINE:   -jitspec-facts='{"block":{"x":100,"y":1,"z":1},"grid":{"x":3}}' \
// DEFINE:   '-passes=jitspec-apply-facts,default<O1>,jitspec-regroup,default<O1>'
// RUN: %{regroup} -jitspec-kernel=alone | FileCheck %s
// RUN: %{regroup} -jitspec-kernel=alone -jitspec-recipe=lanes4 \
// RUN:   | FileCheck %s --check-prefix=LANES
// RUN: not %{regroup} -jitspec-kernel=shares 2>&1 | FileCheck %s --check-prefix=NO
// RUN: not %{regroup} -jitspec-kernel=seesLane 2>&1 | FileCheck %s --check-prefix=NO
// NO: the threads of this kernel cannot be regrouped

// CHECK-LABEL: define {{.*}} @alone(
// CHECK-DAG: range(i32 0, 5) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x
// CHECK-DAG: range(i32 0, 64) i32 @llvm.nvvm.read.ptx.sreg.tid.x
// CHECK: icmp {{.*}}, {{299|300}}
// CHECK: udiv {{.*}}, 100
// LANES-LABEL: define {{.*}} @alone(
// LANES-DAG: range(i32 0, 75) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x
// LANES-DAG: range(i32 0, 4) i32 @llvm.nvvm.read.ptx.sreg.tid.x
KERNEL alone(int *Out) { Out[blockIdx.x * 1000 + threadIdx.x] = threadIdx.x; }

KERNEL shares(int *Out) {
  __attribute__((shared)) int Tile[100];
  Tile[threadIdx.x] = *Out;
  Out[threadIdx.x] = Tile[threadIdx.x ^ 1];
}

KERNEL seesLane(int *Out) { Out[threadIdx.x] = __nvvm_read_ptx_sreg_laneid(); }
