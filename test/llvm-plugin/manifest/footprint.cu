// A kernel has a footprint only where every write is accounted for.

// RUN: %device-ir %s | %manifest | grep '^kernel' | FileCheck %s

// CHECK: kernel a_barrier {{.*}}"read":[1],{{.*}}"written":[0]}
KERNEL a_barrier(int *Out, const int *In) {
  *Out = *In;
  __syncthreads();
  __nvvm_atom_add_gen_i(Out, *In);
}

// It is recorded also where distinct allocations would say nothing new.
// CHECK: kernel a_one {{.*}}"written":[0]}
KERNEL a_one(int *Out) { *Out = 1; }

// CHECK: kernel a_restricted {{.*}}"read":[1],"restricted":true,{{.*}}"written":[0]}
KERNEL a_restricted(int *__restrict__ Out, const int *__restrict__ In) {
  *Out = *In;
}

// CHECK: kernel b_loaded_pointer
// CHECK-NOT: written
KERNEL b_loaded_pointer(int *Out, int **In) { *Out = ++**In; }

__device__ int State;
KERNEL c_variable(int *Out, const int *In) { State = *Out = *In; }

KERNEL d_polls(int *Out, volatile int *Flag, const int *In) {
  while (!*Flag)
    ;
  *Out = *In;
}

KERNEL e_fence(int *Out, const int *In) {
  __nvvm_membar_gl();
  *Out = *In;
}

KERNEL f_ticket(int *Out, const int *In) {
  *Out = In[__nvvm_atom_add_gen_i(Out, 1)];
}

KERNEL g_assembly(int *Out, const int *In) {
  asm volatile("griddepcontrol.wait;");
  *Out = *In;
}

KERNEL h_hidden_write(int *Out, int *In) {
  asm("atom.add.u32 %0, [%1], 1;" : "=r"(Out[0]) : "l"(In));
  Out[1] = *In;
}
