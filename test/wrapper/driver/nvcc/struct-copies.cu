// Assigning a float4 takes one load, as with nvcc: in the SASS, and in a variant.
//
// REQUIRES: nvcc
// RUN: nvcc -ptx %s -o %t.nvcc.ptx
// RUN: jitspec-cuda -ptx %s -o %t.own.ptx
// RUN: jitspec-cuda -c %s -o %t.o
// RUN: jitspec compile %t.o --arch=sm_90 --kernel=copy --block=64 --emit=ptx -o %t.variant.ptx
// RUN: for form in nvcc own variant; do \
// RUN:   test "$(grep -c ld.global %t.$form.ptx)" = 1 || exit; \
// RUN: done

__global__ void copy(float4 *To, const float4 *From) {
  To[threadIdx.x] = From[threadIdx.x];
}
