// The simulator example with its rate function provided in five ways.
//
// usage: Simulator FOLDER WAY, where FOLDER holds the example

#include "../../examples/simulator/Model.h"
#include "../probes/Probe.cuh"
#include <cmath>
#include <jitspec/jitspec.hpp>
#include <nvrtc.h>

using RateFunction = void (*)(const float *, float *);

__device__ Network Net;
__device__ unsigned Totals[MaxSpecies];

JITSPEC_REPLACEABLE __device__ void rates(const float *Counts, float *Rates) {
  ratesFromTables(Net, Counts, Rates);
}

// What the generator writes for genes.model.
__device__ void knownRates(const float *X, float *A) {
  A[0] = 4 * X[0];
  A[1] = 0.5F * X[1];
  A[2] = 2 * X[1];
  A[3] = 0.2F * X[2];
  A[4] = 0.02F * X[2] * (X[2] - 1);
  A[5] = 0.5F * X[3];
  A[6] = 0.05F * X[0] * X[3];
  A[7] = 0.4F * X[4];
  A[8] = 0.01F * X[3];
  A[9] = A[10] = A[11] = 0;
}
__device__ RateFunction Indirect = knownRates;

__global__ void withMark(float End) {
  simulateRun(Net, [](const float *X, float *A) { rates(X, A); }, End, Totals);
}
__global__ void withKnown(float End) {
  simulateRun(
      Net, [](const float *X, float *A) { knownRates(X, A); }, End, Totals);
}
__global__ void withPointer(float End) {
  simulateRun(Net, Indirect, End, Totals);
}

static const void *compileWholeKernel(const Model &M,
                                      const std::string &Folder) {
  std::string Text = "#include \"Simulate.cuh\"\n" + M.ratesSource() + R"(
extern "C" __global__ void whole(float End, const Network *Net, unsigned *Totals) {
  simulateRun(*Net, [](const float *X, float *A) { rates(X, A); }, End, Totals);
})";
  cudaDeviceProp GPU;
  check(cudaGetDeviceProperties(&GPU, 0));
  const char *Toolkit = std::getenv("CUDA_PATH");
  std::string Include =
      std::string("-I") + (Toolkit ? Toolkit : "/usr/local/cuda") + "/include";
  std::string Arch = "-arch=sm_" + std::to_string(GPU.major * 10 + GPU.minor),
              Example = "-I" + Folder, Cccl = Include + "/cccl";
  const char *Options[] = {Arch.c_str(), Example.c_str(), Include.c_str(),
                           Cccl.c_str()};
  nvrtcProgram Program;
  size_t Size = 0;
  if (nvrtcCreateProgram(&Program, Text.c_str(), "whole.cu", 0, nullptr,
                         nullptr) ||
      nvrtcCompileProgram(Program, 4, Options) ||
      nvrtcGetCUBINSize(Program, &Size))
    check(cudaErrorInvalidSource);
  std::string Cubin(Size, '\0');
  nvrtcGetCUBIN(Program, Cubin.data());
  cudaLibrary_t Library;
  cudaKernel_t Kernel;
  check(cudaLibraryLoadData(&Library, Cubin.data(), nullptr, nullptr, 0,
                            nullptr, nullptr, 0));
  check(cudaLibraryGetKernel(&Kernel, Library, "whole"));
  return Kernel;
}

static const void *provide(const std::string &Way, const Model &M,
                           const std::string &Folder) {
  if (Way == "nvrtc")
    return compileWholeKernel(M, Folder);
  if (Way == "replaced")
    if (auto Done = jitspec::replace("rates", jitspec::source(M.ratesSource()));
        !Done) {
      std::printf("FAIL: %s\n", Done.message().c_str());
      std::exit(1);
    }
  return reinterpret_cast<const void *>(Way == "static"     ? withKnown
                                        : Way == "indirect" ? withPointer
                                                            : withMark);
}

int main(int Argc, char **Argv) {
  std::optional<Model> M =
      Argc == 3 ? Model::read(std::string(Argv[1]) + "/genes.model")
                : std::nullopt;
  if (!M)
    return 2;
  void *Tables, *Sums;
  check(cudaMemcpyToSymbol(Net, &M->Tables, sizeof Net));
  check(cudaGetSymbolAddress(&Tables, Net));
  check(cudaGetSymbolAddress(&Sums, Totals));
  float End = 20;
  void *Args[] = {&End, &Tables, &Sums};
  auto Run = [&](const void *Kernel) {
    unsigned Counts[MaxSpecies];
    check(cudaMemset(Sums, 0, sizeof Counts));
    check(cudaLaunchKernel(Kernel, 8192, 128, Args, 0, nullptr));
    check(cudaMemcpy(Counts, Sums, sizeof Counts, cudaMemcpyDeviceToHost));
    return Counts[2];
  };

  double Start = milliseconds();
  const void *Kernel = provide(Argv[2], *M, Argv[1]);
  double Proteins = Run(Kernel), Best = INFINITY;
  std::printf("first_result_ms %f\n", milliseconds() - Start);
  for (int I = 0; I < 10; ++I) {
    Start = milliseconds();
    Run(Kernel);
    Best = std::min(Best, milliseconds() - Start);
  }
  std::printf("run_ms %f\n", Best);
  bool Right =
      std::abs(Proteins / Run(reinterpret_cast<const void *>(withKnown)) - 1) <
      0.005;
  std::puts(Right ? "PASS" : "FAIL");
  return !Right;
}
