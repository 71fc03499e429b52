// Reorders the axes of a tensor whose rank and shape come in a struct.

#include "Harness.cuh"

namespace permute {

// clang-format off
DEVICE_CODE(
struct Layout {
  int Rank, Sizes[6], Strides[6];
};

SHARED_FN int sourceOf(int I, const Layout &Shape) {
  int Offset = 0;
  for (int Axis = Shape.Rank - 1; Axis >= 0; --Axis) {
    Offset += I % Shape.Sizes[Axis] * Shape.Strides[Axis];
    I /= Shape.Sizes[Axis];
  }
  return Offset;
}

KERNEL permuteAxes(float *Out, const float *In, int Count, Layout Shape) {
  BY_HAND
  if (THREAD < Count)
    Out[THREAD] = In[sourceOf(THREAD, Shape)];
}
)
// clang-format on

inline void run() {
  // (batch, time, head, width) becomes (batch, head, time, width).
  Layout Shape = {4, {16, 12, 500, 80}, {500 * 12 * 80, 80, 12 * 80, 1}};
  int Count = 16 * 12 * 500 * 80;
  Buffer In(Count), Out(Count);
  auto Launch = LAUNCHER(
      permuteAxes, Count,
      FIX(Count) + "Shape = {4, {16, 12, 500, 80}, {480000, 80, 960, 1}};");
  iterate([&](int) { Launch(Out.Device, In.Device, Count, Shape); });
  Out.verify([&](int I) { return In.Host[sourceOf(I, Shape)]; }, 3);
}

} // namespace permute
