// The opt-in to more than 48 KB of dynamic shared memory covers every variant
// of that kernel, whenever it is given or withdrawn, and no other kernel.
//
// REQUIRES: gpu
// RUN: %check big-shared-memory

#include "check.h"

constexpr unsigned Small = 16 << 10, Big = 96 << 10;
constexpr auto Limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
enum { Early, Late, Never };

// The size is not an argument, so launches differ only in their shared memory.
template <int Which> __global__ void sumShared(unsigned *out, unsigned bias) {
  extern __shared__ unsigned tile[];
  unsigned bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  unsigned words = bytes / 4, sum = 0;
  for (unsigned i = threadIdx.x; i < words; i += blockDim.x)
    tile[i] = i + bias + Which;
  __syncthreads();
  for (unsigned i = threadIdx.x; i < words; i += blockDim.x)
    sum += tile[words - 1 - i];
  atomicAdd(out, sum);
}

template <int Which> void verify(unsigned *out, unsigned bytes, bool allowed) {
  CHECK(cudaMemset(out, 0, sizeof *out));
  sumShared<Which><<<1, 256, bytes>>>(out, 5);
  EXPECT_EQ(cudaGetLastError(), allowed ? cudaSuccess : cudaErrorInvalidValue);
  unsigned words = allowed ? bytes / 4 : 0;
  EXPECT_EQ(valueAt(out), words * (words - 1) / 2 + words * (5 + Which));
}

int main() {
  unsigned *out = deviceZeros<unsigned>(1);
  CHECK(cudaFuncSetAttribute(sumShared<Early>, Limit, Big));
  heat([&] {
    verify<Early>(out, Big, true);
    verify<Late>(out, Small, true);
    verify<Never>(out, Small, true);
  });

  verify<Late>(out, Big, false);
  CHECK(cudaFuncSetAttribute(sumShared<Late>, Limit, Big));
  heat([&] { verify<Late>(out, Big, true); });
  verify<Late>(out, Big + 1024, false);
  verify<Never>(out, Big, false);
  cudaFuncAttributes attributes;
  CHECK(cudaFuncGetAttributes(&attributes, sumShared<Late>));
  EXPECT_EQ(attributes.maxDynamicSharedSizeBytes, int(Big));

  CHECK(cudaFuncSetAttribute(sumShared<Early>, Limit, 64 << 10));
  verify<Early>(out, Big, false);
  verify<Early>(out, 64 << 10, true);
  return pass();
}
