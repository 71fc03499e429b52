// The potential at each of many bodies, in a run-time number of dimensions.

#include "Harness.cuh"

namespace nbody {

// clang-format off
DEVICE_CODE(
SHARED_FN float at(int I, const float *Places, const float *Masses, int Bodies,
                   int Dimensions, float Softening) {
  float Sum = 0;
  for (int J = 0; J < Bodies; ++J) {
    float Square = Softening;
    for (int D = 0; D < Dimensions; ++D) {
      float Gap = Places[J * Dimensions + D] - Places[I * Dimensions + D];
      Square += Gap * Gap;
    }
    Sum += Masses[J] / sqrtf(Square);
  }
  return Sum;
}

KERNEL potential(float *Out, const float *Places, const float *Masses,
                 int Probes, int Bodies, int Dimensions, float Softening) {
  BY_HAND
  if (THREAD < Probes)
    Out[THREAD] = at(THREAD, Places, Masses, Bodies, Dimensions, Softening);
}
)
// clang-format on

inline void run() {
  int Probes = 200000, Bodies = 500, Dimensions = 3;
  float Softening = 0.01f;
  Buffer Places(Probes * Dimensions), Masses(Bodies), Out(Probes);
  auto Launch =
      LAUNCHER(potential, Probes,
               FIX(Probes) + FIX(Bodies) + FIX(Dimensions) + FIX(Softening));
  iterate([&](int) {
    Launch(Out.Device, Places.Device, Masses.Device, Probes, Bodies, Dimensions,
           Softening);
  });
  Out.verify(
      [&](int I) {
        return at(I, Places.Host.data(), Masses.Host.data(), Bodies, Dimensions,
                  Softening);
      },
      101);
}

} // namespace nbody
