// A star stencil of run-time radius on a periodic 2-D grid.

#include "Harness.cuh"

namespace stencil {

// clang-format off
DEVICE_CODE(
SHARED_FN float at(int I, const float *In, const float *Weights, int Width,
                   int Height, int Radius) {
  int X = I % Width, Y = I / Width;
  float Sum = Weights[0] * In[I];
  for (int R = 1; R <= Radius; ++R)
    Sum += Weights[R] * (In[Y * Width + (X + R) % Width] +
                         In[Y * Width + (X - R + Width) % Width] +
                         In[(Y + R) % Height * Width + X] +
                         In[(Y - R + Height) % Height * Width + X]);
  return Sum;
}

KERNEL applyStencil(float *Out, const float *In, const float *Weights,
                    int Width, int Height, int Radius) {
  BY_HAND
  if (THREAD < Width * Height)
    Out[THREAD] = at(THREAD, In, Weights, Width, Height, Radius);
}
)
// clang-format on

inline void run() {
  int Width = 3000, Height = 2000, Radius = 4;
  Buffer In(Width * Height), Out(Width * Height), Weights(Radius + 1);
  auto Launch = LAUNCHER(applyStencil, Width * Height,
                         FIX(Width) + FIX(Height) + FIX(Radius));
  iterate([&](int) {
    Launch(Out.Device, In.Device, Weights.Device, Width, Height, Radius);
  });
  Out.verify(
      [&](int I) {
        return at(I, In.Host.data(), Weights.Host.data(), Width, Height,
                  Radius);
      },
      7);
}

} // namespace stencil
