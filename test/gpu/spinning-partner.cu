// Two preloaded kernels run side by side. Loading a variant of one must not
// wait for the other, which spins until its partner releases it. The variant
// is ready by then, and runs afterwards.
//
// REQUIRES: gpu
// RUN: %check spinning-partner --alone --variant-of partner --pending partner

#include "check.h"

__global__ void spin(int *flag, int *released, long long patience) {
  long long start = clock64();
  int seen = 0;
  while (!seen && clock64() - start < patience)
    seen = atomicAdd(flag, 0);
  *released = seen;
}

__global__ void partner(int *flag, int *ticks, int step, bool release) {
  *ticks += step;
  if (release)
    atomicExch(flag, 1);
}

int main() {
  int *flag = deviceZeros<int>(1), *released = deviceZeros<int>(1);
  int *ticks = deviceZeros<int>(1), kilohertz;
  CHECK(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0));
  cudaStream_t spinning, working;
  CHECK(cudaStreamCreateWithFlags(&spinning, cudaStreamNonBlocking));
  CHECK(cudaStreamCreateWithFlags(&working, cudaStreamNonBlocking));

  // Asking for a kernel's attributes loads it.
  cudaFuncAttributes attributes;
  CHECK(cudaFuncGetAttributes(&attributes, spin));
  CHECK(cudaFuncGetAttributes(&attributes, partner));

  auto work = [&] {
    return heat([&] { partner<<<1, 1, 0, working>>>(flag, ticks, 3, false); },
                [&] { CHECK(cudaStreamSynchronize(working)); });
  };
  spin<<<1, 1, 0, spinning>>>(flag, released, 4000ll * kilohertz);
  int calls = work();
  std::fputs("checkpoint\n", stderr);
  partner<<<1, 1, 0, working>>>(flag, ticks, 3, true);

  EXPECT_EQ(valueAt(released), 1);
  calls += work();
  EXPECT_EQ(valueAt(ticks), 3 * (calls + 1));
  return pass();
}
