// Each of many kernels gets its own record and profile, although other threads read
// those ahead.
//
// RUN: %jitspec-cxx -O2 --offload-arch=sm_80 %s -o %t
// RUN: export %fits JITSPEC_WAIT=1 JITSPEC_RECIPE=early DOUBLE_TIMES='loaded 500'
// RUN: %launch-inputs/run.sh %t | grep -c 'chose variant' | grep -x 24
// RUN: JITSPEC_POLICY=frozen %launch-inputs/run.sh %t >%t.log
// RUN: not grep 'compiled\|warning' %t.log
// RUN: for n in $(seq 24); do grep -q "chose variant of void fill<$n>.*arg1=$n " %t.log || exit; done

#include <utility>

template <int Number> __global__ void fill(int *out, int count) {
  for (int i = 0; i < count; ++i)
    out[i * blockDim.x + threadIdx.x] += Number;
}

template <int... Numbers>
void step(int *out, std::integer_sequence<int, Numbers...>) {
  ((fill<Numbers + 1><<<1, 32>>>(out, Numbers + 1), cudaDeviceSynchronize()),
   ...);
}

int main() {
  int *out;
  cudaMalloc(&out, 4096);
  for (int i = 0; i < 60; ++i)
    step(out, std::make_integer_sequence<int, 24>());
}
