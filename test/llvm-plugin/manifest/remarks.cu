// RUN: %device-clang -fplugin=%plugin -fpass-plugin=%plugin \
// RUN:   -mllvm -jitspec-capture=%t.bc -Rpass=jit-specialize \
// RUN:   -Rpass-missed=jit-specialize %s -o /dev/null 2>&1 | FileCheck %s

// CHECK: remarks.cu:[[#@LINE+1]]:{{[0-9]+}}: remark: 'fill(int*, int)' can be specialized on argument 1 (loop bound), pointer alignment [-Rpass=jit-specialize]
__global__ void fill(int *Out, int N) {
  for (int I = 0; I < N; ++I)
    Out[I] = 0;
}

// CHECK: remarks.cu:[[#@LINE+1]]:{{.*}} 'call(void (*)())' cannot be specialized: it makes or calls a function pointer [-Rpass-missed=jit-specialize]
__global__ void call(void (*F)()) { F(); }

// CHECK: remarks.cu:[[#@LINE+1]]:{{.*}} 'idle()' has nothing worth specializing on
__global__ void idle() {}
