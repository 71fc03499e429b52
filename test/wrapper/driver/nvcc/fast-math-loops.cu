// A loop of approximations is unrolled at least as far as nvcc unrolls it.
//
// REQUIRES: nvcc
// RUN: copies() { $1 --use_fast_math -ptx %s -o - | grep -c lg2.approx; }
// RUN: test "$(copies jitspec-cuda)" -ge "$(copies nvcc)"

__global__ void weigh(float *Out, const float *X, const float *Y, int N) {
  float Power = *Out, Sum = 0, Weights = 0;
  for (int I = 0; I < N; ++I) {
    float Weight = 1 / powf(X[I] * X[I] + Y[I] * Y[I], Power);
    Weights += Weight;
    Sum += Weight * X[I];
  }
  *Out = Sum / Weights;
}
