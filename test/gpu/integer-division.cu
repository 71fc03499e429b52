// Division by a parameter is right for any integers, whatever stands in for it.
//
// REQUIRES: gpu
// RUN: export JITSPEC_POLICY=always JITSPEC_LOG=info
// RUN: for recipe in multiply shifts shifts+multiply; do \
// RUN:   JITSPEC_RECIPE=$recipe timeout 60 %programs/native/integer-division >%t.log 2>&1 \
// RUN:     || { cat %t.log; exit 1; }; \
// RUN:   grep "chose variant of .*divide<int>.*early+$recipe" %t.log; \
// RUN:   grep "chose variant of .*divide<unsigned int>.*early+$recipe" %t.log; \
// RUN: done

#include "check.h"
#include <random>

constexpr int Count = 1024;

template <class T> __global__ void divide(T *out, const T *in, T divisor) {
  out[threadIdx.x] = in[threadIdx.x] / divisor;
  out[Count + threadIdx.x] = in[Count + threadIdx.x] % divisor;
}

static std::mt19937 draw;

// Of any length and sign, and often next to a power of two.
static unsigned integer() {
  unsigned bits =
      draw() % 3 ? draw() >> draw() % 32 : (1U << draw() % 32) + draw() % 3 - 1;
  return draw() % 4 ? bits : -bits;
}

template <class T> void check(T *out, T *in, T divisor) {
  // Not every integer can be divided by these.
  if (divisor == 0 || divisor == T(-1))
    return;
  auto input = tabulate<T>(2 * Count, [&](int) {
    T any = integer();
    return draw() % 2 ? any : T(unsigned(any - any % divisor) - draw() % 2);
  });
  CHECK(cudaMemcpy(in, input.data(), 2 * Count * sizeof(T),
                   cudaMemcpyHostToDevice));
  divide<<<1, Count>>>(out, in, divisor);
  auto got = toHost(out, 2 * Count);
  for (int i = 0; i < 2 * Count; ++i)
    EXPECT_EQ(got[i], i < Count ? input[i] / divisor : input[i] % divisor);
}

template <class T> void checkAll() {
  T *in = deviceZeros<T>(2 * Count), *out = deviceZeros<T>(2 * Count);
  // First, so that the variants assume nothing of the divisor.
  for (int round = 0; round < 2000; ++round)
    check<T>(out, in, integer());
  for (int divisor = 1; divisor < 4200; ++divisor)
    check<T>(out, in, divisor);
}

int main() {
  checkAll<int>();
  checkAll<unsigned>();
  return pass();
}
