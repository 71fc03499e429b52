// What 5,000 kernels that never run cost: up to main, and with an argument up
// to the first result of another kernel.

#include "Probe.cuh"
#include <utility>

template <int Id> __global__ void add(int *Data) { Data[threadIdx.x] += Id; }

template <int... Ids> void *pick(int Id, std::integer_sequence<int, Ids...>) {
  static void *const Kernels[] = {(void *)add<Ids>...};
  return Kernels[Id];
}

static void printMemory() {
  std::FILE *Status = std::fopen("/proc/self/status", "r");
  char Line[256];
  for (double Kilobytes; Status && std::fgets(Line, sizeof Line, Status);)
    if (std::sscanf(Line, "VmRSS: %lf", &Kilobytes) == 1)
      std::printf("resident_mb %f\n", Kilobytes / 1024);
}

int main(int Argc, char **) {
  std::printf("before_main_ms %f\n", milliseconds(CLOCK_PROCESS_CPUTIME_ID));
  if (Argc == 1)
    std::puts("PASS");
  else
    timeFirstResult(pick(7, std::make_integer_sequence<int, 5001>()), 32, 7);
  printMemory();
}
