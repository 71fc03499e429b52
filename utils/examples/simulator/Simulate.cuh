// Gillespie's direct method, one run per thread. All of it is fixed but the
// function that gives the rates of the reactions.

#ifndef JITSPEC_EXAMPLES_SIMULATE_CUH
#define JITSPEC_EXAMPLES_SIMULATE_CUH

#include <curand_kernel.h>

constexpr int MaxSpecies = 8, MaxReactions = 12;

struct Network {
  float Rate[MaxReactions];
  int Reactants[MaxReactions][2]; ///< -1 for none.
  float Change[MaxReactions][MaxSpecies];
};

/// Any model's rates, read from its tables.
__device__ inline void ratesFromTables(const Network &Net, const float *Counts,
                                       float *Rates) {
  for (int R = 0; R < MaxReactions; ++R) {
    int A = Net.Reactants[R][0], B = Net.Reactants[R][1];
    Rates[R] = Net.Rate[R] * (A < 0 ? 1 : Counts[A]) *
               (B < 0 ? 1 : Counts[B] - (A == B));
  }
}

/// Adds the counts at the time \p End to \p Totals.
template <class RateFunction>
__device__ void simulateRun(const Network &Net, RateFunction Compute, float End,
                            unsigned *Totals) {
  curandStatePhilox4_32_10_t Random;
  curand_init(1, blockIdx.x * blockDim.x + threadIdx.x, 0, &Random);
  float Counts[MaxSpecies] = {1}, Rates[MaxReactions];
  for (float Time = 0;;) {
    Compute(Counts, Rates);
    float Sum = 0;
#pragma unroll
    for (float &Rate : Rates)
      Rate = Sum += Rate;
    Time -= __logf(curand_uniform(&Random)) / Sum;
    if (!(Time < End))
      break;
    float Pick = curand_uniform(&Random) * Sum;
    int Chosen = 0;
#pragma unroll
    for (float Rate : Rates)
      Chosen += Rate < Pick;
#pragma unroll
    for (int S = 0; S < MaxSpecies; ++S)
      Counts[S] += Net.Change[Chosen][S];
  }
#pragma unroll
  for (int S = 0; S < MaxSpecies; ++S)
    atomicAdd(&Totals[S], static_cast<unsigned>(Counts[S]));
}

#endif
