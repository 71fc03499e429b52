// The fact removes a load after a store, but never one after a barrier.

// DEFINE: %{run} = %device-ir %s | %opt -S -jitspec-facts='{"distinct":true}' \
// DEFINE:   '-passes=default<O1>,jitspec-distinct,default<O3>'
// RUN: %{run} -jitspec-kernel=k | FileCheck %s

// CHECK-LABEL: @k(
// CHECK: load i32, ptr %1, {{.*}}!invariant.load
// CHECK-NOT: load
// CHECK: call void @llvm.nvvm.barrier
// CHECK-NEXT: load i32, ptr %0
// CHECK-NOT: !invariant.load
KERNEL k(int *Out, const int *In) {
  Out[0] = *In;
  Out[1] = *In + Out[0];
  __syncthreads();
  Out[2] = Out[0];
}
