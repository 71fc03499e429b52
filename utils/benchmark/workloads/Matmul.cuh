// Cannot gain much: the tile size is a constant already.

#include "Harness.cuh"

namespace matmul {

// clang-format off
DEVICE_CODE(
KERNEL multiply(float *Out, const float *A, const float *B, int Size) {
  BY_HAND
  __shared__ float TileA[16][16], TileB[16][16];
  int X = threadIdx.x % 16, Y = threadIdx.x / 16;
  int Column = blockIdx.x % (Size / 16) * 16 + X;
  int Row = blockIdx.x / (Size / 16) * 16 + Y;
  float Sum = 0;
  for (int Start = 0; Start < Size; Start += 16) {
    TileA[Y][X] = A[Row * Size + Start + X];
    TileB[Y][X] = B[(Start + Y) * Size + Column];
    __syncthreads();
    for (int K = 0; K < 16; ++K)
      Sum += TileA[Y][K] * TileB[K][X];
    __syncthreads();
  }
  Out[Row * Size + Column] = Sum;
}
)
// clang-format on

inline void run() {
  int Size = 960;
  Buffer A(Size * Size), B(Size * Size), Out(Size * Size);
  auto Launch = LAUNCHER(multiply, Size * Size, FIX(Size));
  iterate([&](int) { Launch(Out.Device, A.Device, B.Device, Size); });
  Out.verify(
      [&](int I) {
        double Sum = 0;
        for (int K = 0; K < Size; ++K)
          Sum += A.Host[I / Size * Size + K] * B.Host[K * Size + I % Size];
        return Sum;
      },
      101);
}

} // namespace matmul
