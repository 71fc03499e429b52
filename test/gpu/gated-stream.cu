// Nothing is loaded while a stream waits for the host through the driver, or for
// an event behind such a wait. A program that can also capture gets its variants
// once it has waited for the whole device.
//
// REQUIRES: gpu
// RUN: %check gated-stream --only native:always native:adaptive older:adaptive
// RUN: %check gated-stream-capturing --only native:always native:adaptive

#include "driver.h"
#include <atomic>
#include <thread>

__global__ void churn(unsigned *out, int n) {
  for (int i = 0; i < n; ++i)
    *out = *out * *out + i;
}

int main() {
  using namespace std::chrono;
  unsigned *out = deviceZeros<unsigned>(2);
  volatile unsigned *gate;
  cudaStream_t gated, behind, working;
  cudaEvent_t opened;
  CHECK(cudaMallocHost((void **)&gate, sizeof *gate));
  CHECK(cudaEventCreate(&opened));
  for (cudaStream_t *s : {&gated, &behind, &working})
    CHECK(cudaStreamCreateWithFlags(s, cudaStreamNonBlocking));
  churn<<<1, 1, 0, working>>>(out, 1);
  finish();
#ifdef CAPTURES
  cudaGraph_t graph;
  CHECK(cudaStreamBeginCapture(working, cudaStreamCaptureModeGlobal));
  CHECK(cudaStreamEndCapture(working, &graph));
#endif

  *gate = 0;
  CHECK_DRIVER(DRIVER(cuStreamWaitValue32)(gated, CUdeviceptr(gate), 1, 0));
  CHECK(cudaEventRecord(opened, gated));
  CHECK(cudaStreamWaitEvent(behind, opened));
  CHECK(cudaMemsetAsync(out + 1, 0, sizeof *out, behind));
  std::atomic<bool> done = false;
  std::thread watchdog([&] {
    for (auto end = steady_clock::now() + seconds(20); !done;) {
      EXPECT(steady_clock::now() < end);
      std::this_thread::sleep_for(milliseconds(10));
    }
  });
  auto launch = [&] { churn<<<1, 1, 0, working>>>(out, 2000); };
  heat(launch, [&] { CHECK(cudaStreamSynchronize(working)); });
  done = true;
  watchdog.join();

  *gate = 1;
  heat(launch);
  return pass();
}
