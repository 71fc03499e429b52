// A probe prints its figures as lines of the form `name value`.

#ifndef JITSPEC_BENCHMARK_PROBE_CUH
#define JITSPEC_BENCHMARK_PROBE_CUH

#include "../Require.cuh"
#include <cstdio>
#include <cstdlib>
#include <ctime>

inline double milliseconds(clockid_t Clock = CLOCK_MONOTONIC) {
  timespec Now;
  clock_gettime(Clock, &Now);
  return Now.tv_sec * 1e3 + Now.tv_nsec * 1e-6;
}

/// Times the way from a kernel's first launch to its result, which must be
/// \p Want. Making the context is left out.
inline int timeFirstResult(const void *Kernel, unsigned Threads, int Want) {
  int *Data, Got;
  check(cudaMalloc(&Data, 4096));
  check(cudaMemset(Data, 0, 4096));
  check(cudaDeviceSynchronize());
  void *Args[] = {&Data};
  double Start = milliseconds();
  check(cudaLaunchKernel(Kernel, 1, Threads, Args, 0, nullptr));
  check(cudaMemcpy(&Got, Data, sizeof Got, cudaMemcpyDeviceToHost));
  std::printf("first_result_ms %f\n", milliseconds() - Start);
  std::puts(Got == Want ? "PASS" : "FAIL");
  return Got != Want;
}

#endif
