#include "check.h"
#include "shared.h"

static __global__ void apply(int *out, int x) { *out = force(x, 2); }

int ENTRY(int x) {
  static int *out = deviceZeros<int>(1);
  apply<<<1, 1>>>(out, x);
  return valueAt(out);
}
