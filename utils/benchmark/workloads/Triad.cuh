// Cannot gain: memory bandwidth is the limit.

#include "Harness.cuh"

namespace triad {

// clang-format off
DEVICE_CODE(
KERNEL scaleAndAdd(float *Out, const float *A, const float *B, int Count,
                   float Scale) {
  BY_HAND
  if (THREAD < Count)
    Out[THREAD] = A[THREAD] + Scale * B[THREAD];
}
)
// clang-format on

inline void run() {
  int Count = 16000000;
  float Scale = 3;
  Buffer A(Count), B(Count), Out(Count);
  auto Launch = LAUNCHER(scaleAndAdd, Count, FIX(Count) + FIX(Scale));
  iterate([&](int) { Launch(Out.Device, A.Device, B.Device, Count, Scale); });
  Out.verify([&](int I) { return A.Host[I] + Scale * B.Host[I]; });
}

} // namespace triad
