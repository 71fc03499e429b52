// Cannot gain: the seed and the length change with every launch.

#include "Harness.cuh"

namespace walk {

// clang-format off
DEVICE_CODE(
SHARED_FN float at(int I, unsigned Seed, int Length) {
  unsigned State = (I + 1) * 2654435761u ^ Seed;
  int Place = 0;
  for (int Move = 0; Move < Length; ++Move) {
    State ^= State << 13, State ^= State >> 17, State ^= State << 5;
    Place += State >> 31 ? 1 : -1;
  }
  return Place;
}

KERNEL randomWalk(float *Out, int Count, unsigned Seed, int Length) {
  BY_HAND
  if (THREAD < Count)
    Out[THREAD] += at(THREAD, Seed, Length);
}
)
// clang-format on

inline void run() {
  int Count = 1000000;
  Buffer Out(Count);
  auto Launch = LAUNCHER(randomWalk, Count, FIX(Count));
  iterate([&](int Step) {
    Launch(Out.Device, Count, Step * 40503u, 100 + Step * 37 % 101);
  });
  Out.verify(
      [&](int I) {
        for (int Step = 1; Step <= Steps; ++Step)
          Out.Host[I] += at(I, Step * 40503u, 100 + Step * 37 % 101);
        return Out.Host[I];
      },
      9973);
}

} // namespace walk
