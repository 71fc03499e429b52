// Sums each row of a matrix with one block, through shared memory.

#include "Harness.cuh"

namespace reduction {

// clang-format off
DEVICE_CODE(
KERNEL sumRows(float *Out, const float *In, int Columns) {
  BY_HAND
  __shared__ float Partial[1024];
  float Sum = 0;
  for (int C = threadIdx.x; C < Columns; C += blockDim.x)
    Sum += In[blockIdx.x * Columns + C];
  Partial[threadIdx.x] = Sum;
  for (unsigned Half = blockDim.x / 2; Half > 0; Half /= 2) {
    __syncthreads();
    if (threadIdx.x < Half)
      Partial[threadIdx.x] += Partial[threadIdx.x + Half];
  }
  if (threadIdx.x == 0)
    Out[blockIdx.x] = Partial[0];
}
)
// clang-format on

inline void run() {
  int Rows = 16000, Columns = 1024;
  Buffer In(Rows * Columns), Out(Rows);
  auto Launch = LAUNCHER(sumRows, Rows * 256, FIX(Columns));
  iterate([&](int) { Launch(Out.Device, In.Device, Columns); });
  Out.verify([&](int Row) {
    double Sum = 0;
    for (int C = 0; C < Columns; ++C)
      Sum += In.Host[Row * Columns + C];
    return Sum;
  });
}

} // namespace reduction
