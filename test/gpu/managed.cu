// A __managed__ variable is one object for the host and for every kernel.
//
// REQUIRES: gpu
// RUN: %check managed --variant-of step
// RUN: %check managed-rdc --variant-of step

#include "check.h"

struct Pair {
  int first, second;
};

__managed__ int counter = 5;
__device__ __managed__ Pair pair = {1, 2};
static __managed__ float table[64];
template <class T> __managed__ T perType = 3;
#ifdef OTHER_FILE
extern __managed__ long elsewhere;
#else
__managed__ long elsewhere = 7;
#endif

__global__ void step(int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    table[i] += pair.second;
  if (threadIdx.x == 0) {
    ++counter;
    ++elsewhere;
    perType<short> = n;
  }
}

__global__ void addTo(int *place, int amount) { *place += amount; }

int main(int argc, char **) {
  // The first CUDA call of the program is a read.
  EXPECT_EQ(counter, 5);
  EXPECT_EQ(perType<short>, 3);
  pair.second = 4;
  int launches = heat([] { step<<<1, 32>>>(64); });
  EXPECT_EQ(counter, 5 + launches);
  EXPECT_EQ(elsewhere, 7 + launches);
  EXPECT_EQ(perType<short>, 64);
  EXPECT_EQ(table[63], 4.0f * launches);

  int *places[] = {&counter, &pair.first, &pair.second};
  counter = 0;
  for (int *place : places)
    addTo<<<1, 1>>>(place, 10);
  addTo<<<1, 1>>>(argc > 0 ? &pair.second : &counter, 100);
  finish();
  EXPECT_EQ(counter, 10);
  EXPECT_EQ(pair.first, 11);
  EXPECT_EQ(pair.second, 114);

  int value = 42;
  CHECK(cudaMemcpyToSymbol(counter, &value, sizeof value));
  finish();
  EXPECT_EQ(counter, 42);
  return pass();
}
