// As with nvcc, a function that no kernel calls is kept only on request.
//
// REQUIRES: nvcc
// RUN: for compiler in nvcc jitspec-cuda; do \
// RUN:   build() { $compiler -fatbin -gencode arch=compute_80,code=compute_80 \
// RUN:     --no-compress "$@" %s -o %t.fatbin; }; \
// RUN:   build && ! grep -aq 'func.*uncalled' %t.fatbin && \
// RUN:   build --keep-device-functions && grep -aq 'func.*uncalled' %t.fatbin || exit; \
// RUN: done

extern "C" __device__ int uncalled(int X) { return X + 1; }

__global__ void clear(int *Out) { *Out = 0; }
