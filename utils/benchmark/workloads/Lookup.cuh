// Searches a sorted table and interpolates a row of values.

#include "Harness.cuh"

namespace lookup {

// clang-format off
DEVICE_CODE(
SHARED_FN float at(float Key, const float *Keys, const float *Rows, int Entries,
                   int Columns) {
  int Low = 0;
  for (int Left = Entries - 1; Left > 1; Left -= Left / 2)
    if (Keys[Low + Left / 2] <= Key)
      Low += Left / 2;
  float Part = (Key - Keys[Low]) / (Keys[Low + 1] - Keys[Low]), Sum = 0;
  for (int C = 0; C < Columns; ++C)
    Sum += (1 - Part) * Rows[Low * Columns + C] +
           Part * Rows[(Low + 1) * Columns + C];
  return Sum;
}

KERNEL lookUp(float *Out, const float *In, const float *Keys, const float *Rows,
              int Count, int Entries, int Columns) {
  BY_HAND
  if (THREAD < Count)
    Out[THREAD] = at(In[THREAD], Keys, Rows, Entries, Columns);
}
)
// clang-format on

inline void run() {
  int Count = 4000000, Entries = 1000, Columns = 4;
  Buffer In(Count), Out(Count), Keys(Entries), Rows(Entries * Columns);
  for (int I = 0; I < Entries; ++I)
    Keys.Host[I] = std::sqrt(I / (Entries - 1.0));
  Keys.upload();
  auto Launch =
      LAUNCHER(lookUp, Count, FIX(Count) + FIX(Entries) + FIX(Columns));
  iterate([&](int) {
    Launch(Out.Device, In.Device, Keys.Device, Rows.Device, Count, Entries,
           Columns);
  });
  Out.verify(
      [&](int I) {
        return at(In.Host[I], Keys.Host.data(), Rows.Host.data(), Entries,
                  Columns);
      },
      13);
}

} // namespace lookup
