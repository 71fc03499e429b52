// NVIDIA's tools show a variant under the kernel's own name, with source lines.
//
// REQUIRES: gpu, compute-sanitizer
// RUN: export JITSPEC_POLICY=always JITSPEC_LOG=info
// RUN: timeout 120 compute-sanitizer %programs/older/line-info fault >%t.log 2>&1 || cat %t.log
// RUN: grep "chose variant of overrun" %t.log
// RUN: grep -E "at overrun\(int \*, int\).* in .*line-info.cu:17" %t.log

#include "check.h"

// A variant knows its bound, so the store that faults is not in a loop. It is on
// the line that the check above names.
__global__ void overrun(int *out, int n) {
  for (int i = 0; i < n; ++i) {
    if (i % 1000 != 999)
      continue;
    out[i] = n;
  }
}

int main(int argc, char **) {
  overrun<<<1, 1>>>(deviceZeros<int>(1000), argc > 1 ? 2000 : 1000);
  finish();
  return pass();
}
