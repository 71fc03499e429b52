// A fixed kernel is handed a user's PTX function as a pointer.

#include <cstdio>
#include <jitspec/jitspec.hpp>

__global__ void tabulate(float (*Curve)(float), float *Values) {
  Values[threadIdx.x] = Curve(static_cast<float>(threadIdx.x));
}

// x * x + 1
static const char UsersPtx[] = R"(
.version 7.0
.target sm_75
.address_size 64
.visible .func (.param .b32 y) parabola(.param .b32 x) {
  .reg .f32 %v;
  ld.param.f32 %v, [x];
  fma.rn.f32 %v, %v, %v, 0f3F800000;
  st.param.f32 [y], %v;
  ret;
})";

int main() {
  auto Curve = jitspec::Function<float(float)>::create(jitspec::ptx(UsersPtx));
  if (!Curve) {
    std::fprintf(stderr, "%s\n", Curve.message().c_str());
    return 1;
  }
  constexpr int Count = 64;
  float *Device, Values[Count];
  cudaMalloc(&Device, sizeof Values);
  tabulate<<<1, Count>>>(Curve->get(), Device);
  cudaMemcpy(Values, Device, sizeof Values, cudaMemcpyDeviceToHost);

  bool Right = cudaGetLastError() == cudaSuccess;
  for (int X = 0; Right && X < Count; ++X)
    Right = Values[X] == static_cast<float>(X * X + 1);
  std::puts(Right ? "PASS" : "FAIL");
  return !Right;
}
