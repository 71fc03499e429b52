// A kernel's name stays text in the log, the trace and the report.
//
// RUN: %jitspec-cxx -O1 --offload-arch=sm_80 %s -o %t
// RUN: %unfit JITSPEC_TRACE=%t.json %launch-inputs/run.sh %t | grep 'compiled .*operator"" _x'
// RUN: %python -m json.tool %t.json | grep 'compile .*operator\\"\\" _x'
// RUN: jitspec report --json | %python -m json.tool | grep 'operator\\"\\" _x'

__device__ int operator""_x(unsigned long long) { return 1; }

template <int (*literal)(unsigned long long)> __global__ void apply(int *out) {
  *out = literal(1);
}

int main() { apply<(operator""_x)><<<1, 1>>>(nullptr); }
