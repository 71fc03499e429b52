// Blocks can be merged only if none can wait for another, and no thread can
// meet another copy's barrier. To be reversed they need only the first.

// RUN: %device-ir %s | %manifest | grep '^kernel' | FileCheck %s

// CHECK: kernel a_barrier {{.*}}"mergeable":true,{{.*}}"params":[8],"reversible":true,"written":[0]}
KERNEL a_barrier(int *Out) {
  if (threadIdx.x)
    *Out = 1;
  __syncthreads();
}

// CHECK: kernel b_returns_early
// CHECK-NOT: mergeable
// CHECK-SAME: "reversible":true
KERNEL b_returns_early(int *Out) {
  if (threadIdx.x)
    return;
  __syncthreads();
}

// CHECK: kernel c_waits
// CHECK-NOT: {{mergeable|reversible}}
// CHECK-SAME: "waits":true
// CHECK-NOT: {{mergeable|reversible}}
KERNEL c_waits(int *Out) {
  while (__nvvm_atom_add_gen_i(Out, 0) != blockIdx.x)
    ;
}

KERNEL d_assembly(int *Out) { asm("mov.u32 %0, %%ctaid.x;" : "=r"(*Out)); }

// Without `volatile`, LLVM takes these for arithmetic.
KERNEL e_loads(int *Out) { asm("ld.b32 %0, [%1];" : "=r"(*Out) : "l"(Out)); }

KERNEL f_shuffles(int *Out) {
  asm("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(*Out));
}

KERNEL g_counted_barrier() { __nvvm_barrier_sync_cnt(threadIdx.x / 64, 64); }

KERNEL h_polls_global(volatile int *Flag) { Flag[1] = Flag[0]; }

// CHECK: kernel i_polls_shared
// CHECK-NOT: mergeable
// CHECK-SAME: "reversible":true
KERNEL i_polls_shared(int *Out) {
  static __attribute__((shared)) volatile int Sums[64];
  Sums[threadIdx.x] += Sums[threadIdx.x + 32];
  Out[blockIdx.x] = Sums[0];
}
