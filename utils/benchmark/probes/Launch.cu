// Host time of a steady launch. It runs on the test double, which turns into a
// no-op once the runtime has settled.
//
// usage: launch THREADS

#include "Probe.cuh"
#include <algorithm>
#include <dlfcn.h>
#include <thread>
#include <vector>

__global__ void scale(float *Out, const float *In, int Rows, int Columns,
                      float Factor) {
  for (int Row = 0; Row < Rows; ++Row)
    for (int Column = threadIdx.x; Column < Columns; Column += blockDim.x)
      Out[Row * Columns + Column] = In[Row * Columns + Column] * Factor;
}

static float *Data;

static void launch() { scale<<<8, 128>>>(Data, Data + 4096, 4, 1024, 2); }

// The best of several rounds, in the thread's own CPU time.
static void measure(double &Nanoseconds) {
  constexpr int Launches = 200000;
  check(cudaSetDevice(0));
  for (int Round = 0; Round < 9; ++Round) {
    double Start = milliseconds(CLOCK_THREAD_CPUTIME_ID);
    for (int I = 0; I < Launches; ++I)
      launch();
    double Time = milliseconds(CLOCK_THREAD_CPUTIME_ID) - Start;
    Nanoseconds = std::min(Nanoseconds, Time * 1e6 / Launches);
  }
}

int main(int Argc, char **Argv) {
  auto *BecomeNoOp = (void (*)())dlsym(RTLD_DEFAULT, "doubleBecomeNoOp");
  auto *Calls = (long (*)())dlsym(RTLD_DEFAULT, "doubleCallsOfThread");
  if (Argc != 2 || !BecomeNoOp || !Calls)
    return 2;
  check(cudaMalloc(&Data, 8192 * sizeof(float)));
  for (double End = milliseconds() + 1500; milliseconds() < End;) {
    launch();
    check(cudaDeviceSynchronize());
  }

  BecomeNoOp();
  long Before = Calls();
  launch();
  std::printf("cuda_calls %ld\n", Calls() - Before);

  std::vector<double> Times(std::atoi(Argv[1]), 1e9);
  std::vector<std::thread> Threads;
  for (double &Time : Times)
    Threads.emplace_back(measure, std::ref(Time));
  for (std::thread &Thread : Threads)
    Thread.join();
  check(cudaGetLastError());
  std::printf("launch_ns %f\nPASS\n",
              *std::max_element(Times.begin(), Times.end()));
}
