// A direct convolution with zero padding and a stride.

#include "Harness.cuh"

namespace convolution {

// clang-format off
DEVICE_CODE(
SHARED_FN float at(int I, const float *In, const float *Weights, int Channels,
                   int Size, int Window, int Stride) {
  int Side = Size / Stride, Filter = I / Side / Side;
  int Left = I % Side * Stride - Window / 2;
  int Top = I / Side % Side * Stride - Window / 2;
  float Sum = 0;
  for (int C = 0; C < Channels; ++C)
    for (int P = 0; P < Window; ++P)
      for (int Q = 0; Q < Window; ++Q)
        if (Top + P >= 0 && Top + P < Size && Left + Q >= 0 && Left + Q < Size)
          Sum += In[(C * Size + Top + P) * Size + Left + Q] *
                 Weights[((Filter * Channels + C) * Window + P) * Window + Q];
  return Sum;
}

KERNEL convolve(float *Out, const float *In, const float *Weights, int Outputs,
                int Channels, int Size, int Window, int Stride) {
  BY_HAND
  if (THREAD < Outputs)
    Out[THREAD] = at(THREAD, In, Weights, Channels, Size, Window, Stride);
}
)
// clang-format on

inline void run() {
  int Filters = 64, Channels = 12, Size = 224, Window = 5, Stride = 2;
  int Outputs = Filters * (Size / Stride) * (Size / Stride);
  Buffer In(Channels * Size * Size), Out(Outputs);
  Buffer Weights(Filters * Channels * Window * Window);
  auto Launch = LAUNCHER(convolve, Outputs,
                         FIX(Outputs) + FIX(Channels) + FIX(Size) +
                             FIX(Window) + FIX(Stride));
  iterate([&](int) {
    Launch(Out.Device, In.Device, Weights.Device, Outputs, Channels, Size,
           Window, Stride);
  });
  Out.verify(
      [&](int I) {
        return at(I, In.Host.data(), Weights.Host.data(), Channels, Size,
                  Window, Stride);
      },
      11);
}

} // namespace convolution
