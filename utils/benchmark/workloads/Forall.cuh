// A portability layer's loop: the values reach the kernel as a lambda's
// captures.

#include "Harness.cuh"

namespace forall {

// clang-format off
DEVICE_CODE(
SHARED_FN float at(int I, const float *In, const float *Basis, int Points) {
  int Cell = I / (Points * Points), X = I % Points, Y = I / Points % Points;
  float Sum = 0;
  for (int K = 0; K < Points; ++K)
    Sum += Basis[X * Points + K] * In[(Cell * Points + Y) * Points + K] +
           Basis[Y * Points + K] * In[(Cell * Points + K) * Points + X];
  return Sum;
}

KERNEL derivative(float *Out, const float *In, const float *Basis, int Count,
                  int Points) {
  BY_HAND
  if (THREAD < Count)
    Out[THREAD] = at(THREAD, In, Basis, Points);
}
)
// clang-format on

template <class Body> __global__ void each(int Count, Body Work) {
  if (THREAD < Count)
    Work(THREAD);
}

inline void run() {
  int Points = 6, Count = 150000 * Points * Points;
  Buffer In(Count), Out(Count), Basis(Points * Points);
  float *To = Out.Device, *From = In.Device, *Matrix = Basis.Device;
  auto Work = [=] __device__(int I) { To[I] = at(I, From, Matrix, Points); };
  // NVRTC cannot take a lambda from the host, so by hand it is a plain kernel.
  auto ByHand = LAUNCHER(derivative, Count, FIX(Count) + FIX(Points));
  iterate([&](int) {
    if (UseNvrtc)
      ByHand(To, From, Matrix, Count, Points);
    else
      each<<<(Count + 255) / 256, 256>>>(Count, Work);
  });
  Out.verify(
      [&](int I) { return at(I, In.Host.data(), Basis.Host.data(), Points); },
      5);
}

} // namespace forall
