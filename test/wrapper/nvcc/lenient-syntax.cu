// What nvcc lets pass and clang does not.
//
// RUN: %jitspec-cxx -std=c++17 -DN=8 -DX=2 -DWidth=3 -fsyntax-only %s \
// RUN:   -Wunknown-pragmas 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: not %jitspec-cxx -std=c++17 -DN=8 -DX=2 -DWidth=3 -fsyntax-only %s \
// RUN:   -Werror=register --cuda-host-only
// RUN: %if nvcc %{ nvcc -std=c++17 -DN=8 -DX=2 -DWidth=3 --extended-lambda \
// RUN:   -c %s -o %t.o %}

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#pragma nv_diag_suppress 177

static_assert(N * X * Width == 48);
#if !__CUDACC__
#error "This macro has a value."
#endif

// CHECK-COUNT-2: warning: {{.*}}'register'
__global__ void clear(half2 *Halves, nv_bfloat162 *Floats) {
  register int I = threadIdx.x;
  Halves[I] = {};
  Floats[I] = {};
}

template <class T> struct Caster {
  template <int Size> static __device__ T cast(T V) { return V; }
  template <int Size> __device__ T get() { return Size; }
};
template <> template <> __device__ char Caster<char>::get<0>() { return 1; }

template <class T> struct Other {
  static constexpr int cast = 1;
};

template <class T, int Size> __global__ void withoutKeyword(T *Out) {
  *Out = Caster<T>::cast<Size>(*Out) + Caster<T>::template cast<1>(0) +
         (Other<T>::cast < Size && Size > (Size - 1));
}
struct Plain {
  static constexpr int cast = 1;
};
constexpr bool both(bool A, bool B) { return A && B; }
static_assert(both(Plain::cast<N, Width>(X)));

template __global__ void withoutKeyword<float, 4>(float *);

__inline_hint__ __device__ int traits(int V) { return V; }
template <class T> void traits() {
  auto Device = [] __device__() -> T { return 0; };
  auto Both = [] __host__ __device__ {};
  auto Plain = [] {};
  using D = decltype(Device);
  static_assert(__nv_is_extended_device_lambda_closure_type(D));
  static_assert(__nv_is_extended_device_lambda_with_preserved_return_type(D));
  static_assert(!__nv_is_extended_host_device_lambda_closure_type(D));
  static_assert(
      __nv_is_extended_host_device_lambda_closure_type(decltype(Both)));
  static_assert(!__nv_is_extended_device_lambda_closure_type(decltype(Plain)));
  static_assert(!__nv_is_extended_device_lambda_closure_type(T));
}
template void traits<int>();
