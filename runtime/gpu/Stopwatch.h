// Times work on the GPU with a pair of events that are read later, never waited
// for.

#ifndef JITSPEC_GPU_STOPWATCH_H
#define JITSPEC_GPU_STOPWATCH_H

#include "Driver.h"
#include <mutex>
#include <optional>
#include <vector>

namespace jitspec {

struct Stopwatch {
  CUevent Start = nullptr, Stop = nullptr;

  bool start(CUstream Stream) const {
    return driver().EventRecord(Start, Stream) == CUDA_SUCCESS;
  }
  bool stop(CUstream Stream) const {
    return driver().EventRecord(Stop, Stream) == CUDA_SUCCESS;
  }
  bool isRunning() const {
    return driver().EventQuery(Stop) == CUDA_ERROR_NOT_READY;
  }

  std::optional<double> microseconds() const {
    float Milliseconds = 0;
    if (driver().EventElapsedTime(&Milliseconds, Start, Stop) != CUDA_SUCCESS)
      return std::nullopt;
    return Milliseconds * 1000.0;
  }
};

/// The stopwatches of one context. They go with it.
class StopwatchPool {
public:
  std::optional<Stopwatch> take() {
    std::lock_guard Lock(Mutex);
    Stopwatch Watch;
    if (!Free.empty()) {
      Watch = Free.back();
      Free.pop_back();
    } else if (driver().EventCreate(&Watch.Start, 0) != CUDA_SUCCESS ||
               driver().EventCreate(&Watch.Stop, 0) != CUDA_SUCCESS) {
      return std::nullopt;
    }
    return Watch;
  }

  void giveBack(Stopwatch Watch) {
    std::lock_guard Lock(Mutex);
    Free.push_back(Watch);
  }

private:
  std::mutex Mutex;
  std::vector<Stopwatch> Free;
};

} // namespace jitspec

#endif
