#include "check.h"

static __device__ int state = 1;
static __constant__ int weight = 2;
static __global__ void update(int amount) { state += amount * weight; }

void setFirst(int w) { CHECK(cudaMemcpyToSymbol(weight, &w, sizeof w)); }

int stepFirst(int amount) {
  update<<<1, 1>>>(amount);
  int value;
  CHECK(cudaMemcpyFromSymbol(&value, state, sizeof value));
  return value;
}
