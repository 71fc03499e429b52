// RUN: %lite-cxx -O2 -Werror -c %s -o %t.o
// RUN: %lite-rdc -shared %s -o %t.so 2>&1 | count 0
// RUN: %lite-cxx -O2 -Wpass-failed -c %s -o %t.o 2>&1 | grep 'not vectorized'

__global__ void count(volatile int *Out, int N) {
#pragma clang loop vectorize(enable)
  for (int I = 0; I < N; ++I)
    *Out = I;
}
