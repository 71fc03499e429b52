// The runtime guards distinct allocations for as many pointers as the compiler
// offers that fact for.
//
// RUN: %jitspec-cxx -O2 --offload-arch=sm_80 %s -o %t
// RUN: %fits JITSPEC_POLICY=always %launch-inputs/run.sh %t | grep chose | FileCheck %s
// RUN: jitspec inspect %t | grep -c distinct | grep -x 2

template <int N> struct Arrays {
  int *at[N];
};

template <int N, int... I> __device__ int sum(const Arrays<N> &a) {
  if constexpr (sizeof...(I) == N)
    return (*a.at[I] + ...);
  else
    return sum<N, I..., sizeof...(I)>(a);
}

template <int N> __global__ void gather(Arrays<N> a) { *a.at[0] = sum(a); }

template <int N> void run() {
  Arrays<N> a;
  for (int *&pointer : a.at) {
    cudaMalloc(&pointer, 64);
    pointer += 4; // The start of one allocation may be the end of another.
  }
  gather<<<1, 1>>>(a);
  cudaDeviceSynchronize();
}

int main() {
  run<17>(); // CHECK: gather<17>{{.*}} distinct{{$}}
  run<32>(); // CHECK: gather<32>{{.*}} distinct{{$}}
  run<33>(); // CHECK: gather<33>{{.*}} grid=1,1,1{{$}}
}
