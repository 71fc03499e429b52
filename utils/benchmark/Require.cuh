// How a benchmark program fails.

#ifndef JITSPEC_BENCHMARK_REQUIRE_CUH
#define JITSPEC_BENCHMARK_REQUIRE_CUH

#include <cstdio>
#include <cstdlib>

inline void require(bool Condition, const char *What) {
  if (Condition)
    return;
  std::printf("FAIL: %s\n", What);
  std::exit(1);
}

inline void check(cudaError_t Error) {
  require(Error == cudaSuccess, cudaGetErrorString(Error));
}

#endif
