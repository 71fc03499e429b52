// A stream that waits for the host through the driver holds up every load.
//
// RUN: export %fits JITSPEC_POLICY=always
// RUN: for flags in -DALONE -DCAPTURES; do \
// RUN:   %jitspec-cxx -O2 --offload-arch=sm_80 -I%root/test/gpu/Inputs $flags %s -o %t && \
// RUN:   %launch-inputs/run.sh %t | FileCheck %s --implicit-check-not=WAITED || exit; \
// RUN: done

#include "driver.h"

__global__ void repeat(int *out, int n) {
  for (int i = 0; i < n; ++i)
    out[i] = i;
}

int main(int argc, char **) {
  cudaStream_t gated, working;
  CHECK(cudaStreamCreateWithFlags(&gated, cudaStreamNonBlocking));
  CHECK(cudaStreamCreateWithFlags(&working, cudaStreamNonBlocking));
  auto run = [&](int n) {
    repeat<<<1, 1, 0, working>>>(nullptr, n);
    CHECK(cudaStreamSynchronize(working));
  };
#ifdef CAPTURES
  if (argc > 1)
    cudaStreamBeginCapture(working, cudaStreamCaptureModeGlobal);
#endif
  run(1);
  CHECK_DRIVER(DRIVER(cuStreamWaitValue32)(gated, 0, 1, 0));
  run(2); // CHECK: launch repeat(2)@embedded-sass
  run(2); // CHECK: launch repeat(2)@embedded-sass
  finish();
  run(2); // CHECK: launch repeat(2)@loaded
}
