// Adds up the GPU time of an unmodified program's kernels.
//
// The driver loads this library when CUDA_INJECTION64_PATH names it. At exit it
// writes one line per kernel to the file that GPU_TIME_FILE names: launches,
// nanoseconds and name. Variants keep their kernel's name, so they add to it.

#include "GpuTurns.h"
#include <cstdio>
#include <cstdlib>
#include <cupti.h>
#include <map>
#include <mutex>
#include <string>

namespace {

struct Total {
  unsigned long Launches = 0, Nanoseconds = 0;
};

struct Totals {
  std::mutex Lock;
  std::map<std::string, Total> ByKernel;
};

// Never destroyed: records arrive during exit.
Totals &totals() {
  static auto *Instance = new Totals;
  return *Instance;
}

void provideBuffer(uint8_t **Buffer, size_t *Size, size_t *MaxRecords) {
  *Size = 4 << 20;
  *Buffer = static_cast<uint8_t *>(std::malloc(*Size));
  *MaxRecords = 0;
}

void readBuffer(CUcontext, uint32_t, uint8_t *Buffer, size_t, size_t Used) {
  std::lock_guard<std::mutex> Guard(totals().Lock);
  CUpti_Activity *Record = nullptr;
  while (cuptiActivityGetNextRecord(Buffer, Used, &Record) == CUPTI_SUCCESS) {
    if (Record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
      continue;
    auto *Kernel = reinterpret_cast<CUpti_ActivityKernel10 *>(Record);
    if (Kernel->end <= Kernel->start) // It was still running at exit.
      continue;
    Total &Sum = totals().ByKernel[Kernel->name];
    ++Sum.Launches;
    Sum.Nanoseconds += Kernel->end - Kernel->start;
  }
  std::free(Buffer);
}

void writeTotals() {
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  std::FILE *File = std::fopen(std::getenv("GPU_TIME_FILE"), "a");
  if (!File)
    return;
  std::lock_guard<std::mutex> Guard(totals().Lock);
  for (const auto &[Name, Sum] : totals().ByKernel)
    std::fprintf(File, "%lu %lu %s\n", Sum.Launches, Sum.Nanoseconds,
                 Name.c_str());
  std::fclose(File);
}

} // namespace

extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  if (const char *Path = std::getenv("GPU_TURNS_FILE");
      Path && !takeTurns(Path))
    return 0;
  if (!std::getenv("GPU_TIME_FILE"))
    return 1;
  if (cuptiActivityRegisterCallbacks(provideBuffer, readBuffer) ||
      cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL))
    return 0;
  std::atexit(writeTotals);
  return 1;
}
