// Bodies for the kernels that command.md declares.
#include "prelude.h"

#include "declarations.h"

__global__ void fill(int *Out, int Count, float Factor, bool Twice,
                     int Unused) {
  for (int I = THREAD; I < Count; I += BLOCK_SIZE * GRID_SIZE)
    Out[I] = Twice ? I * Factor * 2 : I * Factor;
}

extern "C" __global__ void count(int *Out) { *Out = Counter += Weights[1]; }

template <class T> __global__ void scale(T *Out, const T *In, Tile Part) {
  for (int I = 0; I < Part.Rows; ++I)
    Out[I] = In[I] * Part.Scale;
}
template __global__ void scale(float *, const float *, Tile);
template __global__ void scale(double *, const double *, Tile);

// Ambiguous if the page's signatures are not these.
auto *Fill = &fill;
auto *Scale = &scale<float>;
