// Programs that use the GPU as applications do. Each runs for about a second on
// an H200, times its GPU phase with a clock, and checks its results.

#include "Kernels.cuh"
#include <chrono>
#include <string>
#include <utility>

namespace {

int Growth = 0;    ///< Is added to the sizes.
double Length = 1; ///< Multiplies the number of steps.

/// Times \p Count steps, up to the end of their work.
template <class Fn> void timeSteps(int Count, Fn Step) {
  auto Start = std::chrono::steady_clock::now();
  for (int I = 0; I < Count; ++I)
    Step(I);
  check(cudaDeviceSynchronize());
  std::chrono::duration<double> Time = std::chrono::steady_clock::now() - Start;
  check(cudaGetLastError());
  std::printf("seconds %.6f\n", Time.count());
}

int steps(int Usual) { return int(Usual * Length); }

Mesh meshOf(int Side) { return {Side + Growth, Side, 3}; }

cudaStream_t newStream() {
  cudaStream_t Stream = nullptr;
  check(cudaStreamCreateWithFlags(&Stream, cudaStreamNonBlocking));
  return Stream;
}

template <int... Numbers, class Fn>
void forEach(std::integer_sequence<int, Numbers...>, Fn Do) {
  (Do(Numbers, stage<Numbers>), ...);
}

/// A few kernels take most of the time, and many are short.
void hundredKernels() {
  auto MeshFor = [](int Number) { return meshOf(24000 / (Number + 6)); };
  Array In(MeshFor(0).cells()), Out(MeshFor(0).cells());
  timeSteps(steps(620), [&](int) {
    forEach(std::make_integer_sequence<int, 100>(), [&](int N, auto Kernel) {
      Kernel<<<MeshFor(N).blocks(), Threads>>>(Out.Data, In.Data, MeshFor(N));
      check(cudaDeviceSynchronize());
    });
  });
  Out.verifyStage<99>(MeshFor(99));
}

__global__ void sum(unsigned *Total, const unsigned *In, int Count) {
  unsigned Own = 0;
  for (int I = cell(); I < Count; I += gridDim.x * blockDim.x)
    Own += In[I];
  for (int Step = 16; Step; Step /= 2)
    Own += __shfl_down_sync(~0U, Own, Step);
  if (threadIdx.x % 32 == 0)
    atomicAdd(Total, Own);
}

void solver() {
  Mesh M = meshOf(2000);
  Array In(M.cells()), Product(M.cells()), Out(M.cells()), Total(1);
  unsigned First = 0;
  timeSteps(steps(11000), [&](int Step) {
    unsigned Norm = 0;
    stage<0><<<M.blocks(), Threads>>>(Product.Data, In.Data, M);
    check(cudaMemsetAsync(Total.Data, 0, sizeof Norm));
    sum<<<512, Threads>>>(Total.Data, Product.Data, M.cells());
    check(cudaMemcpy(&Norm, Total.Data, sizeof Norm, cudaMemcpyDeviceToHost));
    First = Step ? First : Norm;
    require(Norm == First, "the sum has changed");
    stage<1><<<M.blocks(), Threads>>>(Out.Data, In.Data, M);
  });
  Product.verifyStage<0>(M);
}

template <int Count> void replay(Mesh M, int Replays) {
  Array In(M.cells()), Out(M.cells());
  cudaStream_t Stream = newStream();
  cudaGraphExec_t Exec = nullptr;
  timeSteps(steps(Replays), [&](int Step) {
    if (cudaGraph_t Graph = nullptr; !Step) {
      check(cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal));
      forEach(std::make_integer_sequence<int, Count>(), [&](int, auto Kernel) {
        Kernel<<<M.blocks(), Threads, 0, Stream>>>(Out.Data, In.Data, M);
      });
      check(cudaStreamEndCapture(Stream, &Graph));
      check(cudaGraphInstantiate(&Exec, Graph));
    }
    check(cudaGraphLaunch(Exec, Stream));
    check(cudaStreamSynchronize(Stream));
  });
  Out.verifyStage<Count - 1>(M);
}

void manyStreams() {
  Mesh M = meshOf(16);
  Array In(M.cells()), Out(M.cells());
  std::vector<cudaStream_t> Streams(512);
  for (cudaStream_t &Stream : Streams)
    Stream = newStream();
  timeSteps(steps(380), [&](int) {
    for (cudaStream_t Stream : Streams)
      stage<0><<<M.blocks(), Threads, 0, Stream>>>(Out.Data, In.Data, M);
    for (cudaStream_t Stream : Streams)
      check(cudaStreamSynchronize(Stream));
  });
  Out.verifyStage<0>(M);
}

void streamForEachTask() {
  Mesh M = meshOf(1000);
  Array In(M.cells()), Out(M.cells());
  timeSteps(steps(32000), [&](int) {
    cudaStream_t Stream = newStream();
    stage<0><<<M.blocks(), Threads, 0, Stream>>>(Out.Data, In.Data, M);
    check(cudaStreamSynchronize(Stream));
    check(cudaStreamDestroy(Stream));
  });
  Out.verifyStage<0>(M);
}

struct Species {
  const unsigned *Of[15];
};

__global__ void mix(unsigned *Out, Species In, int Count) {
  if (cell() >= Count)
    return;
  unsigned Sum = 0;
#pragma unroll
  for (const unsigned *One : In.Of)
    Sum += One[cell()];
  Out[cell()] = Sum;
}

void manyPointers() {
  Mesh M = meshOf(700);
  Species In;
  for (const unsigned *&One : In.Of)
    One = Array(M.cells()).Data;
  Array Out(M.cells());
  timeSteps(steps(76000), [&](int) {
    mix<<<M.blocks(), Threads>>>(Out.Data, In, M.cells());
    check(cudaDeviceSynchronize());
  });
  Out.verify(M.cells(), [](int I) { return 15 * initial(I); });
}

void queueEverything() {
  Mesh M = meshOf(8000);
  Array In(M.cells()), Out(M.cells());
  timeSteps(steps(1260), [&](int) {
    stage<0><<<M.blocks(), Threads>>>(Out.Data, In.Data, M);
  });
  Out.verifyStage<0>(M);
}

__host__ __device__ inline unsigned churned(unsigned Value, int Rounds) {
#pragma unroll 1
  for (int Round = 0; Round < Rounds; ++Round)
    Value = (Value ^ Value >> 9) * 69069 + 1;
  return Value;
}

__global__ void churn(unsigned *Out, const unsigned *RoundsOfBlock) {
  if (int Rounds = RoundsOfBlock[blockIdx.x])
    Out[cell()] = churned(initial(cell()), Rounds);
}

/// Gives the first \p Busy blocks work.
void setRounds(const Array &Rounds, int Blocks, int Busy, int Each) {
  std::vector<unsigned> All(Blocks);
  std::fill_n(All.begin(), Busy, Each);
  check(cudaMemcpy(Rounds.Data, All.data(), Blocks * sizeof(unsigned),
                   cudaMemcpyHostToDevice));
}

void oneLongLaunch() {
  int Blocks = 65536 + Growth, Each = steps(450000);
  Array Out(Blocks * Threads), Rounds(Blocks);
  setRounds(Rounds, Blocks, Blocks, Each);
  timeSteps(1, [&](int) { churn<<<Blocks, Threads>>>(Out.Data, Rounds.Data); });
  Out.verify(8, [&](int I) { return churned(initial(I), Each); });
}

/// At first no block has work, and then a few neighbours have much.
void changingData() {
  int Blocks = 65536 + Growth, Quiet = steps(12000), Each = 20000;
  Array Out(Blocks * Threads), Rounds(Blocks);
  setRounds(Rounds, Blocks, 0, 0);
  timeSteps(Quiet + Quiet / 10, [&](int Step) {
    if (Step == Quiet)
      setRounds(Rounds, Blocks, 128, Each);
    churn<<<Blocks, Threads>>>(Out.Data, Rounds.Data);
    check(cudaDeviceSynchronize());
  });
  Out.verify(64, [&](int I) { return churned(initial(I), Each); });
}

} // namespace

int main(int Argc, char **Argv) {
  const std::pair<std::string, void (*)()> Applications[] = {
      {"hundred-kernels", hundredKernels},
      {"solver", solver},
      {"graph", [] { replay<12>(meshOf(2000), 3400); }},
      {"short-graph", [] { replay<100>(meshOf(16), 9500); }},
      {"streams", manyStreams},
      {"tasks", streamForEachTask},
      {"pointers", manyPointers},
      {"queued", queueEverything},
      {"long-launch", oneLongLaunch},
      {"changing-data", changingData}};
  Growth = Argc > 2 ? std::atoi(Argv[2]) : 0;
  Length = Argc > 3 ? std::atof(Argv[3]) : 1;
  for (const auto &[Name, Run] : Applications) {
    if (Argc < 2 || Name != Argv[1] || Growth < 0 || Length <= 0)
      continue;
    Run();
    std::puts("PASS");
    return 0;
  }
  std::fputs("usage: applications NAME [GROWTH [LENGTH]]\n", stderr);
  return 2;
}
