// Supplied code takes the place of a kernel, and is unloaded once it is outdated.
// A refused body, or a launch that cannot honour one, never runs the old code.
//
// RUN: %jitspec-cxx -O1 --offload-arch=sm_80 %s -o %t
// RUN: export JITSPEC_POLICY=mismatch
// RUN: %fits %launch-inputs/run.sh %t | FileCheck %s
// RUN: %fits JITSPEC_NO_COMPILE=1 %launch-inputs/run.sh %t | grep -c 'launch apply(.*@registered' | grep -x 4
// RUN: %fits JITSPEC_POLICY=off %launch-inputs/run.sh %t | grep '^6 refused: .*JITSPEC_POLICY=off'
// RUN: ln -sf %worker %t.worker
// RUN: %fits JITSPEC_WORKER=%t.worker CAUSE=%t.worker %launch-inputs/run.sh %t | FileCheck %s --check-prefix=RETRY

#include <cstdio>
#include <jitspec/jitspec.hpp>
#include <unistd.h>

using Op = int (*)(int);
JITSPEC_REPLACEABLE __device__ int force(int x) { return x; }
JITSPEC_REPLACEABLE __device__ int tied(int x) { return x; }
__device__ int result;
__device__ Op kept;

__global__ void apply(int x) { result = force(x); }
__global__ void callKept(int x) { result = kept(tied(x)); }
__global__ void call(Op op) { result = op(1); }
__global__ void keep(Op op) { kept = op; }

jitspec::DeviceCode constant(int value) {
  return jitspec::ptx(".version 7.0\n.target sm_75\n.address_size 64\n"
                      ".visible .func (.param .b32 r) f(.param .b32 x) {\n"
                      "st.param.b32 [r], " +
                      std::to_string(value) + ";\nret;\n}");
}

void report(const jitspec::Status &status) {
  if (!status)
    std::fprintf(stderr, "%d refused: %s\n", status.code(),
                 status.message().c_str());
}

int main() {
  // CHECK: launch apply(0)@embedded-sass
  apply<<<1, 1>>>(0);

  // CHECK: load [[FIRST:registered#[0-9]+]] {{.*}}binds result@embedded-sass
  // CHECK: launch apply(1)@[[FIRST]]
  report(jitspec::replace("force", constant(1)));
  apply<<<1, 1>>>(1);

  // CHECK: refused: no replaceable function is named 'farce'; there are: {{.*}}force(int)
  // CHECK: refused: {{.*}}bitcode
  // CHECK: refused: cannot replace 'tied': callKept(int) reaches it
  // CHECK: launch apply(2)@[[FIRST]]
  report(jitspec::replace("farce", constant(2)));
  report(jitspec::replace("force", jitspec::bitcode("BC\xc0\xde damaged")));
  report(jitspec::replace("tied", constant(2)));
  apply<<<1, 1>>>(2);

  // The first body stays while its launches may run, and goes after.
  // CHECK-NOT: unload
  // CHECK: launch apply(3)@registered
  // CHECK: unload [[FIRST]]
  // CHECK: launch apply(4)@registered
  for (int i : {3, 4}) {
    report(jitspec::replace("force", constant(i)));
    apply<<<1, 1>>>(i);
    cudaDeviceSynchronize();
  }

  // CHECK: shared memory limit 60000
  cudaFuncAttributes read;
  cudaFuncSetAttribute(apply, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       60000);
  cudaFuncGetAttributes(&read, apply);
  std::fprintf(stderr, "shared memory limit %d\n",
               read.maxDynamicSharedSizeBytes);

  // A launch fails while the compiler does, and no longer.
  if (const char *cause = std::getenv("CAUSE")) {
    report(jitspec::replace("force", constant(8)));
    std::rename(cause, (std::string(cause) + ".gone").c_str());
    apply<<<1, 1>>>(8);
    std::fprintf(stderr, "error %d\n", cudaGetLastError());
    std::rename((std::string(cause) + ".gone").c_str(), cause);
    do {
      usleep(200000);
      apply<<<1, 1>>>(9);
    } while (cudaGetLastError());
  }
  // RETRY: cannot launch apply(int): cannot run
  // RETRY: error 209
  // RETRY: launch apply(9)@registered

  // CHECK: launch apply(5)@embedded-sass
  report(jitspec::restore("force"));
  apply<<<1, 1>>>(5);

  // CHECK: launch call({{.*}})@registered
  // CHECK: warning: cannot launch keep
  // CHECK-NOT: launch keep({{.*}})@
  // CHECK: error 209
  auto function = jitspec::Function<int(int)>::create(constant(6));
  call<<<1, 1>>>(function->get());
  keep<<<1, 1>>>(function->get());
  std::fprintf(stderr, "error %d\n", cudaGetLastError());
}
