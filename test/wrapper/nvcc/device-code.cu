// RUN: %jitspec-cxx --offload-arch=sm_80 -O2 -Werror -Wall -S -o %t.ptx \
// RUN:   --cuda-device-only %s
// RUN: FileCheck %s < %t.ptx
// RUN: ptxas -arch sm_80 %t.ptx -o /dev/null

// CHECK-DAG: .global .attribute(.managed) {{.*}} Managed = 5;
__managed__ int Managed = 5;

struct Counter {
  __device__ Counter() : Value(777) {}
  int Value;
};

// The constructor does not run, and the memory is shared.
// CHECK-DAG: .shared {{.*}}5Plain
// CHECK-DAG: .shared {{.*}}9Dependent[16]
// CHECK-DAG: .extern .shared {{.*}} Dynamic[];
// RUN: not grep -w 777 %t.ptx
template <class T> __global__ void shared(int *Out, int I) {
  __shared__ Counter Plain;
  __shared__ T Dependent[4];
  extern __shared__ T Dynamic[];
  Plain.Value = Dependent[I].Value = Dynamic[I].Value = I;
  __syncthreads();
  *Out = Plain.Value + Dependent[1].Value;
}
template __global__ void shared<Counter>(int *, int);

// What stock clang accepts is still accepted.
struct Empty {
  __device__ Empty() {}
};
__global__ void initialized() { [[maybe_unused]] __shared__ Empty Braced{}; }

// CHECK-DAG: ld.global.ca.u32
// CHECK-DAG: ld.global.lu.v2.u64
// CHECK-DAG: st.global.cs.u32
// CHECK-DAG: st.global.wb.v2.u64
__global__ void hints(float *Out, const float *In, double2 *Pairs) {
  __stcs(Out, __ldca(In) + 1.0);
  __stwb(Pairs, __ldlu(Pairs + 1));
}

// ptxas would refuse an undefined handler.
struct Abstract {
  __device__ __noinline__ Abstract() {}
  __device__ virtual int value() = 0;
};
struct Concrete : Abstract {
  __device__ int value() override { return 1; }
};
// CHECK-DAG: .func __cxa_pure_virtual
__global__ void make(Abstract **Out) { *Out = new Concrete; }
