// A stochastic simulator whose rate function is generated from a model file at
// run time. It runs the model from its tables and from the generated code, and
// compares the two.
//
// usage: simulator MODEL

#include "Model.h"
#include <cmath>
#include <cstdio>
#include <jitspec/jitspec.hpp>

__device__ Network Net;
__device__ unsigned Totals[MaxSpecies];

JITSPEC_REPLACEABLE __device__ void rates(const float *Counts, float *Rates) {
  ratesFromTables(Net, Counts, Rates);
}

__global__ void simulate(float End) {
  simulateRun(Net, [](const float *X, float *A) { rates(X, A); }, End, Totals);
}

/// The mean count of each species, or nothing after a CUDA error.
static std::vector<double> run() {
  constexpr int Blocks = 1024, Threads = 128;
  unsigned Sums[MaxSpecies] = {};
  cudaMemcpyToSymbol(Totals, Sums, sizeof Sums);
  simulate<<<Blocks, Threads>>>(20);
  cudaMemcpyFromSymbol(Sums, Totals, sizeof Sums);
  std::vector<double> Means(Sums, Sums + MaxSpecies);
  for (double &Mean : Means)
    Mean /= Blocks * Threads;
  return cudaGetLastError() == cudaSuccess ? Means : std::vector<double>();
}

int main(int Argc, char **Argv) {
  std::optional<Model> M = Model::read(Argc == 2 ? Argv[1] : "");
  if (!M) {
    std::fputs("usage: simulator MODEL, a file such as genes.model\n", stderr);
    return 2;
  }
  cudaMemcpyToSymbol(Net, &M->Tables, sizeof Net);
  std::vector<double> FromTables = run();

  jitspec::Status Done =
      jitspec::replace("rates", jitspec::source(M->ratesSource()));
  if (!Done) {
    std::fprintf(stderr, "%s\n", Done.message().c_str());
    return 1;
  }
  // Without the rate constants, only the new body can give the same answer.
  std::fill_n(M->Tables.Rate, MaxReactions, 0);
  cudaMemcpyToSymbol(Net, &M->Tables, sizeof Net);
  std::vector<double> Generated = run();

  bool Agree = !FromTables.empty() && !Generated.empty();
  for (size_t S = 0; Agree && S < M->Species.size(); ++S) {
    std::printf("%-10s %9.3f %9.3f\n", M->Species[S].c_str(), FromTables[S],
                Generated[S]);
    Agree =
        std::abs(Generated[S] - FromTables[S]) <= 0.01 * (1 + FromTables[S]);
  }
  std::puts(Agree ? "PASS" : "FAIL");
  return !Agree;
}
