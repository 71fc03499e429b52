// A register may have one %, and operands may lack their comma.
//
// RUN: %jitspec-cxx -O2 --cuda-device-only -S %s -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %jitspec-cxx -Werror -c %s -o %t.o
// RUN: %if nvcc %{ nvcc -ptx %s -o %t.ptx && FileCheck %s < %t.ptx %}

#define READ(Register, Out)                                                    \
  asm volatile("mov.u32 %0, %" #Register ";" : "=r"(Out))

struct Reader {
  template <class T> __device__ void read(T &Out) {
    asm volatile("mov.u32 %0, %nsmid;" : "=r"(Out));
  }
};

__global__ void read(unsigned *Out, unsigned long *Time) {
  // CHECK: mov.u64 %rd{{[0-9]+}}, %globaltimer;
  asm volatile("mov.u64 %0, %globaltimer;" : "=l"(*Time));
  // CHECK: mov.u32 %r{{[0-9]+}}, %laneid; mov.u32 %r{{[0-9]+}}, %tid.x;
  asm volatile("mov.u32 %0, %%laneid; mov.u32 %1, %tid.x;"
               : "=r"(Out[0]), "=r"(Out[1]));
  // CHECK: mov.u32 %r{{[0-9]+}}, %smid;
  READ(smid, Out[2]);
  // CHECK: mov.u32 a, %warpid;
  asm volatile("{ .reg .u32 a; mov.u32 a, %warpid; }");
  // CHECK: mov.u32 a, %clock;
  asm volatile("{ .reg .u32 a; mov.u32 a, %clock; }" ::: "memory");
  // CHECK: mov.u32 %r{{[0-9]+}}, %nsmid;
  Reader().read(Out[3]);
  // CHECK: st.u32 [%rd{{[0-9]+}}], %r{{[0-9]+}};
  asm volatile("st.u32 [%1], %0;" ::"r"(Out[4]) "l"(Out) : "memory");
}
