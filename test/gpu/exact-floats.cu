// With -ffp-contract=off a variant gives the very bits of the stock build,
// although its arguments are constants that the compiler can fold.
//
// REQUIRES: gpu
// RUN: %check exact-floats

#include "check.h"

template <class T> __global__ void evaluate(T *out, T a, T b, int n) {
  T x = threadIdx.x + T(0.1);
  T *mine = out + 8 * threadIdx.x;
  mine[0] = a * b + x;
  mine[1] = x / a;
  mine[2] = sqrt(a) * x;
  mine[3] = sin(a) + cos(b * x);
  mine[4] = exp(b) * log(a);
  mine[5] = pow(a, b) + pow(x, T(n));
  mine[6] = __sinf(a) + __expf(b) + __fdividef(a, b) + rsqrtf(a);
  mine[7] = 0;
  for (int i = 0; i < n; ++i)
    mine[7] = mine[7] * b + x;
}

template <class T> void print() {
  T *out = deviceZeros<T>(32);
  heat([&] { evaluate<T><<<1, 4>>>(out, 1.7, 0.3, 5); });
  for (T value : toHost(out, 32))
    std::printf("%a ", value);
  std::puts("");
}

int main() {
  print<float>();
  print<double>();
  return pass();
}
