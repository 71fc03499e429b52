// A kernel can be named as the source names it, and modules tell twins apart.
//
// RUN: %device-code %s -DVALUE=1 -o %t.1.o && %device-code %s -DVALUE=2 -o %t.2.o
// RUN: rm -f %t.a && llvm-ar q %t.a %t.1.o %t.2.o
// DEFINE: %{compile} = jitspec compile --arch sm_90 --emit ll -o - --kernel
// RUN: %refuses 1 %{compile} local %t.a | grep 'in module 0, .* in module 1'
// RUN: %{compile} local %t.a --module 1 | grep 'store i32 2'
// RUN: %refuses 1 %{compile} local %t.a --module 2 | grep 'no module 2'
// RUN: %refuses 1 %{compile} twin %t.a | grep ambiguous
// RUN: %{compile} 'twin(float *)' %t.a | grep 'store float'
// RUN: %{compile} _ZN5outer4twinEPi %t.a | grep 'store i32 3'
//
// RUN: %device-code %s -DVALUE=1 -fgpu-rdc -o %t.o
// RUN: clang++ -fjit-specialize -fgpu-rdc -nogpulib --offload-arch=sm_80 %t.o -o %t
// RUN: jitspec inspect %t | grep -Fx 'kernel local(int*)'
// RUN: %{compile} local %t | grep 'store i32 1'

#include "prelude.h"

static __global__ void local(int *Out) { *Out = VALUE; }

namespace outer {
__global__ void twin(int *Out) { *Out = 3; }
__global__ void twin(float *Out) { *Out = 4; }
} // namespace outer

void *Used = reinterpret_cast<void *>(local);
int main() {}
