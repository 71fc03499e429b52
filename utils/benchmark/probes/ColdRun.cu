// The wall time of a run whose hot kernel cannot gain, so that all that the JIT
// does is loss. Making and destroying the context, which varies by more than is
// to be measured, is left out.

#include "Probe.cuh"

__global__ void add(float *Out, const float *In, int Count) {
  if (int I = blockIdx.x * blockDim.x + threadIdx.x; I < Count)
    Out[I] += In[I];
}

static double Start;

int main() {
  static double BeforeMain = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
  constexpr int Count = 1 << 24;
  float *Data;
  check(cudaMalloc(&Data, 2 * Count * sizeof(float)));
  // The runtime's own exit handler is registered later, and so runs earlier.
  std::atexit([] {
    std::printf("wall_ms %f\nPASS\n", BeforeMain + milliseconds() - Start);
  });
  Start = milliseconds();
  for (int I = 1; I <= 4000; ++I) {
    add<<<Count / 256, 256>>>(Data, Data + Count, Count);
    if (I % 10 == 0)
      check(cudaDeviceSynchronize());
  }
  check(cudaGetLastError());
}
