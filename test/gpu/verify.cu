// JITSPEC_VERIFY finds a variant that an assembler has made wrong, before the
// program sees its results. It finds nothing in right ones, and names what it
// cannot check.
//
// REQUIRES: gpu
// RUN: export JITSPEC_VERIFY=on JITSPEC_LOG=info JITSPEC_WAIT=1
// RUN: rm -rf %t && mkdir -p %t/bin && cp %S/Inputs/wrong-ptxas.sh %t/bin/ptxas
// RUN: for policy in always adaptive; do export JITSPEC_POLICY=$policy; \
// RUN:   JITSPEC_CACHE_DIR=%t/right-$policy timeout 60 %programs/native/verify 2>%t.log; \
// RUN:   grep 'verified shift' %t.log && grep 'verified chain' %t.log && \
// RUN:   grep 'total.* cannot be checked: it sums' %t.log && \
// RUN:   grep 'scatter.* cannot be checked: where it writes' %t.log && \
// RUN:   ! grep differs %t.log && \
// RUN:   JITSPEC_CUDA_PATH=%t JITSPEC_CACHE_DIR=%t/wrong-$policy timeout 60 %programs/native/verify 2>%t.log && \
// RUN:   grep 'dropped the variant of shift.* with recipe .*arg2=40.* at address 0x.*, byte 2800 of argument 0' %t.log && \
// RUN:   ! grep 'chose variant of shift' %t.log || { cat %t.log; exit 1; }; \
// RUN: done

#include "check.h"

constexpr int N = 1024;

// The wrong assembler changes the large number.
__global__ void shift(int *out, const int *in, int n) {
  int sum = threadIdx.x < 700 ? 0 : 123456789;
  for (int i = 0; i < n; ++i)
    sum += in[threadIdx.x] & 1;
  out[threadIdx.x] = sum;
}

__global__ void chain(void **out, int n) { out[threadIdx.x] = out + n; }
__global__ void total(float *sum, int n) { atomicAdd(sum, 1.f / n); }
__global__ void scatter(int *out, const int *at) { out[at[threadIdx.x]] = 1; }

int main() {
  int *in = deviceZeros<int>(N), *out = deviceZeros<int>(N);
  void **pointers = deviceZeros<void *>(N);
  float *sum = deviceZeros<float>(1);
  auto round = [&] {
    shift<<<1, N>>>(out, in, 40);
    EXPECT_EQ(toHost(out, N),
              tabulate<int>(N, [](int i) { return i < 700 ? 0 : 123456789; }));
    chain<<<1, N>>>(pointers, 3);
    total<<<1, N>>>(sum, 3);
    scatter<<<1, N>>>(out, in);
  };
  // Kernels this short need many launches to earn a variant.
  heat([&] {
    for (int i = 0; i < 4; ++i)
      round();
  });
  return pass();
}
