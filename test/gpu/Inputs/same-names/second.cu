#include "check.h"

static __device__ long long state[2] = {0, -50};
static __constant__ int weight = 2;
static __global__ void update(int amount) { state[1] -= amount + weight; }

void setSecond(int w) { CHECK(cudaMemcpyToSymbol(weight, &w, sizeof w)); }

int stepSecond(int amount) {
  update<<<1, 1>>>(amount);
  long long values[2];
  CHECK(cudaMemcpyFromSymbol(values, state, sizeof values));
  return values[1];
}
