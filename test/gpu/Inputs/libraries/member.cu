// Built into several libraries, each of which names it ENTRY.
#include "check.h"

static __device__ int calls;
static __global__ void count(int *out, int n) {
  for (int i = 0; i < n; ++i)
    *out += ++calls > 0;
  out[1] = calls;
}

// The dynamic linker gives all libraries that export it one host address.
template <class T> __global__ void fill(T *out, T value, int n) {
  *out = 0;
  for (int i = 0; i < n; ++i)
    *out += value;
}

// Returns how often this copy of the library has been called.
extern "C" __attribute__((visibility("default"))) int ENTRY(int *out,
                                                            int value) {
  fill<<<1, 1>>>(out, value, 4);
  count<<<1, 1>>>(out, 1);
  EXPECT_EQ(valueAt(out), 4 * value + 1);
  return valueAt(out + 1);
}
