// The report gives a kernel a short name, and a lambda its function and line.
// Moving that line keeps the kernel's profile.
//
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s app.cu
// RUN: %jitspec-cxx -O2 --offload-arch=sm_80 app.cu -o app
// RUN: %fits %launch-inputs/run.sh ./app > /dev/null
// RUN: jitspec report | FileCheck %s
// RUN: sed -i '1i\\' app.cu
// RUN: %jitspec-cxx -O2 --offload-arch=sm_80 -fgpu-rdc app.cu -o rdc
// RUN: %fits JITSPEC_CACHE_DIR=%t/rdc.cache %launch-inputs/run.sh ./rdc > /dev/null
// RUN: JITSPEC_CACHE_DIR=%t/rdc.cache jitspec report | grep -c 'lambda in' | grep -x 2
// RUN: %jitspec-cxx -O2 --offload-arch=sm_80 app.cu -o app
// RUN: %fits %launch-inputs/run.sh ./app > /dev/null
// RUN: jitspec report --kernel advect | grep '2 launches in 2 runs'

namespace library {
template <class Body> struct Wrapped {
  Body body;
  __device__ void operator()() const { body(); }
};
template <class Functor> __global__ void each(Functor f) { f(); }
template <int N> __global__ void plain(int *out) { *out = N; }
} // namespace library

void advect(int *out) {
  // CHECK-DAG: % lambda in advect at app.cu:[[@LINE+1]] {{.}}
  auto body = [=] __device__ { *out = 1; };
  library::each<<<1, 1>>>(library::Wrapped<decltype(body)>{body});
}

int main() {
  int *out = nullptr;
  advect(out);
  // CHECK-DAG: % lambda in main at app.cu:[[@LINE+1]] {{.}}
  library::each<<<1, 1>>>([=] __device__ { *out = 2; });
  // CHECK-DAG: % library::plain<3> {{.}}
  library::plain<3><<<1, 1>>>(out);
  return cudaDeviceSynchronize();
}
