// What ties a kernel to the home module, and what does not.

// RUN: %device-ir -fgpu-rdc %s | %manifest | FileCheck %s

extern "C" __device__ void *malloc(unsigned long);
extern "C" __device__ int printf(const char *, ...);
extern "C" __device__ int cudaGetLastError();
__device__ void elsewhere();
__device__ int one() { return 1; }
__device__ int (*Table[])() = {one};
__device__ void *Indirect = &Table;
__device__ int Counter;
__constant__ int Limit;

struct Base {
  __device__ virtual int get() { return 1; }
};

// CHECK: kernel a_none {"cells":{{.*}}],"hash":"{{[0-9a-f]+}}","instructions"
KERNEL a_none() {
  printf("%p", malloc(Counter + Limit));
  asm volatile("{ .reg .b32 Table; mov.b32 Table, %tid.x; }");
}

// CHECK: kernel b_makes {{.*}}"hazards":["function pointer"]
KERNEL b_makes(int (**Out)()) { *Out = one; }

// CHECK: kernel c_initializer {{.*}}"hazards":["function pointer"]
KERNEL c_initializer(void **Out) { *Out = Indirect; }

// CHECK: kernel d_vtable {{.*}}"hazards":["function pointer"]
KERNEL d_vtable(Base *Object, int *Out) { *Out = Object->get(); }

// CHECK: kernel e_runtime {{.*}}"hazards":["device-side launch"]
KERNEL e_runtime(int *Out) { *Out = cudaGetLastError(); }

// CHECK: kernel f_external {{.*}}"hazards":["external symbol"]
KERNEL f_external() { elsewhere(); }

// CHECK: kernel g_named {{.*}}"hazards":["variable used in place"]
KERNEL g_named() { asm volatile("st.global.u32 [Counter], 1;"); }

// CHECK: kernel h_space {{.*}}"hazards":["variable used in place"]
KERNEL h_space(int *Out) { *Out = __nvvm_isspacep_const(&Limit); }

// No pointer is left after inlining.
// CHECK: kernel i_inlined {{.*}}"hash":"{{[0-9a-f]+}}","instructions":2,
__device__ int apply(int (&F)()) { return F(); }
KERNEL i_inlined(int *Out) { *Out = apply(one); }

// Here a variant would read the pointer from the home module's table.
// CHECK: kernel j_table {{.*}}"hazards":["function pointer"]
struct Entry {
  int (*Get)();
  int *State;
};
static __device__ const Entry First = {one, &Counter};
__device__ int use(const Entry &E) { return E.Get(); }
KERNEL j_table(int *Out) { *Out = use(First); }
