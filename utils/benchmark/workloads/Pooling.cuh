// Maximum or average pooling, chosen by an argument.

#include "Harness.cuh"

namespace pooling {

// clang-format off
DEVICE_CODE(
SHARED_FN float at(int I, const float *In, int Size, int Window, int Stride,
                   bool Average) {
  int Side = (Size - Window) / Stride + 1;
  In += (I / Side / Side * Size + I / Side % Side * Stride) * Size +
        I % Side * Stride;
  float Result = Average ? 0 : In[0];
  for (int P = 0; P < Window; ++P)
    for (int Q = 0; Q < Window; ++Q)
      Result = Average ? Result + In[P * Size + Q]
                       : fmaxf(Result, In[P * Size + Q]);
  return Average ? Result / (Window * Window) : Result;
}

KERNEL pool(float *Out, const float *In, int Outputs, int Size, int Window,
            int Stride, bool Average) {
  BY_HAND
  if (THREAD < Outputs)
    Out[THREAD] = at(THREAD, In, Size, Window, Stride, Average);
}
)
// clang-format on

inline void run() {
  int Planes = 1024, Size = 113, Window = 3, Stride = 2;
  int Side = (Size - Window) / Stride + 1, Outputs = Planes * Side * Side;
  bool Average = false;
  Buffer In(Planes * Size * Size), Out(Outputs);
  auto Launch = LAUNCHER(pool, Outputs,
                         FIX(Outputs) + FIX(Size) + FIX(Window) + FIX(Stride) +
                             FIX(Average));
  iterate([&](int) {
    Launch(Out.Device, In.Device, Outputs, Size, Window, Stride, Average);
  });
  Out.verify(
      [&](int I) {
        return at(I, In.Host.data(), Size, Window, Stride, Average);
      },
      3);
}

} // namespace pooling
