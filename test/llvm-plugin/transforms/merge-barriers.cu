// Blocks with barriers in loops are merged if all their threads make the same
// trips. One that left early would meet the barrier of the next block's work.

// RUN: %device-ir %s > %t.ll
// DEFINE: %{merge} = %opt -S %t.ll -jitspec-facts='{"grid":{"x":8}}' \
// DEFINE:   '-passes=default<O1>,jitspec-merge-blocks'
// RUN: %{merge} -jitspec-kernel=together | FileCheck %s
// RUN: not %{merge} -jitspec-kernel=byThread 2>&1 | FileCheck %s --check-prefix=NO
// RUN: not %{merge} -jitspec-kernel=byData 2>&1 | FileCheck %s --check-prefix=NO
// RUN: not %{merge} -jitspec-kernel=byPath 2>&1 | FileCheck %s --check-prefix=NO
// RUN: not %{merge} -jitspec-kernel=leavesEarly 2>&1 | FileCheck %s --check-prefix=NO
// NO: the blocks of this kernel cannot be merged

static __device__ __attribute__((always_inline)) void rounds(int *Out, int N) {
  for (int I = 0; I < N; ++I) {
    if (threadIdx.x < I)
      Out[threadIdx.x] += I;
    __syncthreads();
  }
}

// CHECK-LABEL: define {{.*}} @together(
// CHECK-COUNT-3: call void @llvm.nvvm.barrier
// CHECK-LABEL: define {{.*}} @byThread(
KERNEL together(int *Out, int N) { rounds(Out, N + blockIdx.x); }

KERNEL byThread(int *Out, int N) { rounds(Out, N + threadIdx.x); }

KERNEL byData(int *Out) { rounds(Out, *Out); }

KERNEL byPath(int *Out, int N) {
  if (threadIdx.x == 3) {
    *Out = 1;
    N = 7;
  }
  rounds(Out, N);
}

KERNEL leavesEarly(int *Out, int N) {
  if (threadIdx.x < N)
    rounds(Out, 100 * N);
}
