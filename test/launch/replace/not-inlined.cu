// A body that cannot be inlined gets one warning, and source is inlined as soon
// as there is a clang that works, whatever the cache has.
//
// RUN: %jitspec-cxx -O1 --offload-arch=sm_80 %s -o %t
// RUN: export JITSPEC_POLICY=mismatch
// DEFINE: %{run} = %launch-inputs/run.sh %t
// DEFINE: %{slow} = FileCheck %s --implicit-check-not=warning --implicit-check-not=refused
// DEFINE: %{fast} = %{slow} --check-prefix=INLINED
//
// RUN: JITSPEC_CLANG=none %{run} | %{slow}
// RUN: JITSPEC_CLANG=none JITSPEC_NO_COMPILE=1 %{run} | %{slow}
// RUN: JITSPEC_NO_COMPILE=1 %{run} | %{slow}
// CHECK: warning: a supplied body cannot be inlined, {{.*}} NVRTC compiled it
// CHECK: launch apply(1)@registered
// CHECK: launch apply(2)@registered
//
// RUN: %{run} | %{fast}
// RUN: JITSPEC_NO_COMPILE=1 %{run} | %{fast}
// INLINED: launch apply(1)@registered
// INLINED: launch apply(2)@registered
//
// Without the C++ library's headers clang compiles nothing, so NVRTC does. A
// header that only the body lacks is still its error.
// RUN: rm -r %t.cache
// RUN: printf '#!/bin/sh\nexec %stock-clang -nostdinc++ "$@"' > %t.clang && chmod +x %t.clang
// RUN: JITSPEC_CLANG=%t.clang %{run} | %{slow}
// RUN: %{run} '#include "absent.h"' | grep "refused: .*'absent.h' file not found"

#include <cstdio>
#include <jitspec/jitspec.hpp>

JITSPEC_REPLACEABLE __device__ int force(int x) { return x; }
__device__ int result;
__global__ void apply(int x) { result = force(x); }

int main(int argc, char **argv) {
  for (int i : {1, 2}) {
    std::string text = std::string(argc > 1 ? argv[1] : "") +
                       "\n__device__ int force(int x) { return x * " +
                       std::to_string(i + 1) + "; }";
    if (auto status = jitspec::replace("force", jitspec::source(text)); !status)
      std::fprintf(stderr, "refused: %s\n", status.message().c_str());
    apply<<<1, 1>>>(i);
  }
}
